// Package manifests gives programs the files that install Weir.
package manifests

import "embed"

// CRDs holds the CustomResourceDefinitions, as crds/GROUP_PLURAL.yaml.
//
//go:embed crds/*.yaml
var CRDs embed.FS

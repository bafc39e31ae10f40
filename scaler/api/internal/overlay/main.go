// Command overlay lays defaults and validation rules over the schema of a generated CRD, in place.
//
//	overlay RULES.yaml CRD.yaml
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path"

	"sigs.k8s.io/yaml"
)

// node is one object of the CRD. It stays untyped so that a rule can set or remove any keyword.
type node = map[string]any

type rule struct {
	At  []string `json:"at"`
	Set node     `json:"set"`
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: overlay RULES.yaml CRD.yaml")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(rulesFile, crdFile string) error {
	var rules []rule
	var crd node
	if err := errors.Join(read(rulesFile, &rules), read(crdFile, &crd)); err != nil {
		return err
	}
	versions, _ := child(crd, "spec")["versions"].([]any)
	if len(versions) != 1 {
		return fmt.Errorf("%s: want one version, found %d", crdFile, len(versions))
	}
	version, _ := versions[0].(node)
	schemas := map[string]node{}
	index(schemas, "", child(child(version, "schema"), "openAPIV3Schema"))
	for _, r := range rules {
		for _, pattern := range r.At {
			if !apply(schemas, pattern, r.Set) {
				return fmt.Errorf("%s: %s matches no field", rulesFile, pattern)
			}
		}
	}
	out, err := yaml.Marshal(crd)
	if err != nil {
		return err
	}
	return os.WriteFile(crdFile, append([]byte("---\n"), out...), 0o600)
}

func read[T any](file string, into *T) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return yaml.UnmarshalStrict(text, into)
}

func child(parent node, key string) node {
	found, _ := parent[key].(node)
	return found
}

// index records a schema and all those below it by path.
func index(schemas map[string]node, at string, schema node) {
	schemas[at] = schema
	if items := child(schema, "items"); items != nil {
		index(schemas, path.Join(at, "item"), items)
	}
	properties := child(schema, "properties")
	for name := range properties {
		index(schemas, path.Join(at, name), child(properties, name))
	}
}

// apply sets keywords on each schema whose path matches, and reports whether there was one.
func apply(schemas map[string]node, pattern string, keywords node) (matched bool) {
	for at, schema := range schemas {
		if ok, _ := path.Match(pattern, at); !ok {
			continue
		}
		matched = true
		for keyword, value := range keywords {
			if value == nil {
				delete(schema, keyword)
			} else {
				schema[keyword] = value
			}
		}
	}
	return matched
}

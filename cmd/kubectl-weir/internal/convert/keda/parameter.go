package keda

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/convert/ledger"
)

// parameter is one of a trigger's settings, wherever KEDA would get it from.
// The zero value is a setting that is not there.
type parameter struct {
	// field is the place that sets it.
	field *ledger.Field
	// text is the value, if the input has it.
	text string
	// key is where the value is kept, if that is a Secret or a ConfigMap.
	key storedKey
	// elsewhere says where the value is, if the input does not have it.
	elsewhere string
}

func (p parameter) exists() bool { return p.field != nil }

// needed returns a value that the output cannot do without.
func (p parameter) needed() string {
	if p.elsewhere != "" {
		p.field.Fail("the value is in %s; add that to the input, or write the value into the trigger's metadata", p.elsewhere)
	}
	return p.text
}

// storedKey is one key of a Secret or a ConfigMap.
type storedKey struct{ kind, namespace, name, key string }

// setting finds a parameter in the metadata, in the variable that NAMEFromEnv names, or in the authentication.
func (t *trigger) setting(names ...string) parameter {
	for _, name := range names {
		if field := t.metadata.Get(name); strings.TrimSpace(field.Text()) != "" {
			return parameter{field: field, text: strings.TrimSpace(field.Text())}
		}
		if field := t.metadata.Get(name + "FromEnv"); field.Text() != "" {
			return t.fromEnv(field, field.Text(), "")
		}
	}
	return t.auth.parameter(names...)
}

// required is a setting that must be there, with a value that the input has.
func (t *trigger) required(name string) string {
	p := t.setting(name)
	if !p.exists() {
		t.metadata.Get(name).Fail("is required")
	}
	return p.needed()
}

// stored reads a key of a Secret or a ConfigMap, if that is in the input.
func (s *scaledObject) stored(field *ledger.Field, key storedKey) parameter {
	// These names go into commands for a shell.
	if len(validation.IsDNS1123Subdomain(key.name))+len(validation.IsConfigMapKey(key.key)) > 0 {
		field.Fail("must name a %s and one of its keys", key.kind)
	}
	p := parameter{field: field, key: key}
	data, found := s.data(key.kind, key.namespace, key.name)
	if p.text = strings.TrimSpace(data[key.key]); !found || p.text == "" {
		p.elsewhere = fmt.Sprintf("the key %s of %s %s", key.key, key.kind, key.name)
	}
	return p
}

// data returns the content of a Secret or a ConfigMap in the input.
func (s *scaledObject) data(kind, namespace, name string) (map[string]string, bool) {
	in := s.Index.Find(kind, namespace, name)
	if in == nil {
		return nil, false
	}
	if kind == "ConfigMap" {
		var configMap corev1.ConfigMap
		err := json.Unmarshal(in.JSON, &configMap)
		return configMap.Data, err == nil
	}
	var secret corev1.Secret
	if json.Unmarshal(in.JSON, &secret) != nil {
		in.Root.Note(ledger.NotCarried, "it cannot be read: each value under data must be base64, and plain text goes under stringData")
		return nil, false
	}
	data := map[string]string{}
	for key, value := range secret.Data {
		data[key] = string(value)
	}
	maps.Copy(data, secret.StringData)
	return data, true
}

package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"
)

// Document is one object from the input. Kind is empty for a plain mapping,
// such as a file of Helm values.
type Document struct {
	metav1.TypeMeta
	Namespace string
	Name      string
	// Origin says where it was found: "hpa.yaml, document 2".
	Origin string
	JSON   []byte
}

// Is reports whether the document is of this API group and kind, in any version.
func (d Document) Is(group, kind string) bool {
	return d.Kind == kind && d.GroupVersionKind().Group == group
}

// String names the document for a message: "Deployment shop/web (app.yaml, document 2)".
func (d Document) String() string {
	name := d.Name
	if d.Namespace != "" {
		name = d.Namespace + "/" + name
	}
	if d.Kind == "" {
		return d.Origin
	}
	return fmt.Sprintf("%s (%s)", strings.TrimSpace(d.Kind+" "+name), d.Origin)
}

// Decode fills a typed object. Like the API server, it refuses a field that
// the type lacks, since that is most often a misspelling.
func (d Document) Decode(into any) error {
	unknown, err := strictjson.UnmarshalStrict(d.JSON, into)
	if err == nil {
		err = errors.Join(unknown...)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d, Reword(err))
	}
	return nil
}

// Reword puts an error from decoding JSON in the terms of a manifest, not of Go's types.
func Reword(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	want := "a whole number"
	switch mismatch.Type.Kind() {
	case reflect.String:
		want = "a string"
	case reflect.Bool:
		want = "true or false"
	case reflect.Slice:
		want = "a list"
	case reflect.Struct, reflect.Map:
		want = "a mapping"
	case reflect.Int32:
		want += " up to 2147483647"
	}
	got, _, _ := strings.Cut(mismatch.Value, " ")
	return errors.New(strings.TrimPrefix(fmt.Sprintf("%s: must be %s, not this %s", mismatch.Field, want, got), ": "))
}

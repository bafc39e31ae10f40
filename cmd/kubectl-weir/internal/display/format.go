package display

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"sigs.k8s.io/yaml"
)

// Format is the value of -o. The zero value is text for people.
type Format string

const (
	JSON Format = "json"
	YAML Format = "yaml"
)

func (f *Format) String() string { return string(*f) }

func (*Format) Type() string { return "json|yaml" }

func (f *Format) Set(value string) error {
	if *f = Format(strings.ToLower(value)); *f != JSON && *f != YAML {
		return errors.New("must be json or yaml")
	}
	return nil
}

// Encode writes a value as YAML if that is the format, and otherwise as JSON.
func (f Format) Encode(out io.Writer, value any) error {
	if f != YAML {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	text, err := yaml.Marshal(value)
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}

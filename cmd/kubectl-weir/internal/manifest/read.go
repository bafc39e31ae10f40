// Package manifest reads Kubernetes objects from YAML or JSON as people have
// it: several documents, Lists, and any line ending or Unicode encoding.
package manifest

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// MaxBytes is the most that one input may hold: about 20,000 objects as kubectl prints them.
const MaxBytes = 64 << 20

// maxNesting bounds Lists within Lists, each level of which is parsed again.
const maxNesting = 4

// Open reads the named file, or stdin if the name is "-".
func Open(name string, stdin io.Reader) ([]Document, error) {
	if name == "-" {
		return Read("standard input", stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(name, file)
}

// Read returns the objects in an input, with Lists unpacked and empty documents left out.
func Read(name string, input io.Reader) ([]Document, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(input, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxBytes>>20)
	}
	var documents []Document
	parts := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(boundaries.Replace(string(text)))))
	for number, linesBefore := 1, 0; ; {
		part, err := parts.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		var values [][]byte
		if err == nil {
			values, err = parse(part, linesBefore)
		}
		if err != nil {
			cause := strings.Replace(quotedInput.ReplaceAllString(err.Error(), "$1$2"), "any token", "any token, such as a tab or a backtick", 1)
			return nil, fmt.Errorf("%s, document %d: %s", name, number, cause)
		}
		for _, value := range values {
			found, err := unpack(Document{Origin: fmt.Sprintf("%s, document %d", name, number), JSON: value}, 0)
			if err != nil {
				return nil, err
			}
			documents = append(documents, found...)
			number++
		}
		linesBefore += bytes.Count(part, []byte("\n")) + 1
	}
}

// boundaries rewrites what the YAML parser takes for the end of a document and
// the splitter does not, since the parser would drop all after it in silence.
var boundaries = strings.NewReplacer("\r\n...", "\n---", "\r...", "\n---", "\n...", "\n---", "\r\n", "\n", "\r", "\n")

// quotedInput finds where the parsers' messages quote a value, which could be a credential.
var quotedInput = regexp.MustCompile("(?s)(anchor) '[^']*'| `.*`|(map key|separator)(?::| of type).*")

// parse turns what lies between two separators into JSON. That is one value,
// unless it is a run of JSON objects as jq prints them.
func parse(part []byte, linesBefore int) ([][]byte, error) {
	// Files joined with cat keep their byte order marks.
	part = bytes.TrimPrefix(part, []byte("\uFEFF"))
	if values, err := jsonRun(part); len(values) > 0 {
		return values, err
	}
	// A repeated key hides a value, or a whole object whose separator is
	// missing. The strict parser also refuses overriding a merged key.
	toJSON := yaml.YAMLToJSONStrict
	if bytes.Contains(part, []byte("<<:")) {
		toJSON = yaml.YAMLToJSON
	}
	value, err := toJSON(part)
	if err != nil {
		// With blank lines in front, the parser's line numbers are the file's.
		_, placed := toJSON(append(bytes.Repeat([]byte("\n"), linesBefore), part...))
		return nil, cmp.Or(placed, err)
	}
	if string(value) == "null" {
		return nil, nil
	}
	return [][]byte{value}, nil
}

func jsonRun(part []byte) (values [][]byte, err error) {
	if !utilyaml.IsJSONBuffer(part) {
		return nil, nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(part)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return values, fmt.Errorf("after the end of the JSON object: %w", err)
		}
		values = append(values, value)
	}
}

// unpack names a document, or returns its items if it is a List or an array.
func unpack(document Document, depth int) ([]Document, error) {
	var head struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
		} `json:"metadata"`
		Items json.RawMessage `json:"items"`
	}
	switch document.JSON[0] {
	case 'n':
		return nil, nil
	case '[':
		return unpackItems(document, document.JSON, depth)
	case '{':
	default:
		return nil, fmt.Errorf("%s: is plain text, not a YAML or JSON object", document.Origin)
	}
	head.TypeMeta = document.TypeMeta
	if err := strictjson.UnmarshalCaseSensitivePreserveInts(document.JSON, &head); err != nil {
		return nil, fmt.Errorf("%s: %w", document.Origin, Reword(err))
	}
	document.TypeMeta, document.Namespace, document.Name = head.TypeMeta, head.Metadata.Namespace, head.Metadata.Name
	if kind, isList := strings.CutSuffix(head.Kind, "List"); isList && head.Items != nil {
		// The API server leaves the kind out of a typed list's items.
		document.Kind = kind
		return unpackItems(document, head.Items, depth)
	}
	return []Document{document}, nil
}

func unpackItems(list Document, array []byte, depth int) ([]Document, error) {
	if depth == maxNesting {
		return nil, fmt.Errorf("%s: Lists are nested more than %d deep", list.Origin, maxNesting)
	}
	var items []json.RawMessage
	if err := json.Unmarshal(array, &items); err != nil {
		return nil, fmt.Errorf("%s: items: %w", list.Origin, Reword(err))
	}
	var documents []Document
	for i, item := range items {
		found, err := unpack(Document{TypeMeta: list.TypeMeta, Origin: fmt.Sprintf("%s, item %d", list.Origin, i+1), JSON: item}, depth+1)
		if err != nil {
			return nil, err
		}
		documents = append(documents, found...)
	}
	return documents, nil
}

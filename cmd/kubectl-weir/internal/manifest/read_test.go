package manifest

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	first  = "apiVersion: v1\nkind: A\nmetadata:\n  name: a\n  namespace: shop\n"
	second = "apiVersion: x.io/v1\nkind: B\nmetadata: {name: b}\n"
	clean  = first + "---\n" + second

	firstJSON  = `{"apiVersion":"v1","kind":"A","metadata":{"name":"a","namespace":"shop"}}`
	secondJSON = `{"apiVersion":"x.io/v1","kind":"B","metadata":{"name":"b"}}`
)

func forms(t testing.TB) map[string]string {
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	require.NoError(t, err)
	return map[string]string{
		"documents":        clean,
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"end markers":      first + "...\n" + second + "...\n",
		"BOM":              "\uFEFF" + clean,
		"joined BOM files": "\uFEFF" + first + "---\n\uFEFF" + second,
		"UTF-16":           powerShell,
		"empty documents":  "---\n# note\n---\n" + first + "---\n\n--- # next\n" + second + "---\n",
		"no last newline":  strings.TrimSpace(clean),
		"List":             "apiVersion: v1\nkind: List\nitems:\n- " + firstJSON + "\n- null\n- " + secondJSON,
		"JSON List":        "{\n\t\"kind\": \"List\",\n\t\"items\": [" + firstJSON + "," + secondJSON + "]}",
		"JSON run":         firstJSON + "\n" + secondJSON,
		"JSON array":       "[" + firstJSON + "," + secondJSON + "]",
		"JSON and YAML":    firstJSON + "\n---\n" + second,
		"flow style":       first + "---\n{apiVersion: x.io/v1, kind: B, metadata: {name: b}}",
		"merged keys":      first + "---\n<<: {apiVersion: x.io/v1, kind: A}\nkind: B\nmetadata: {name: b}",
	}
}

func TestEveryFormGivesTheSameObjects(t *testing.T) {
	for name, text := range forms(t) {
		t.Run(name, func(t *testing.T) {
			documents, err := Read("f", strings.NewReader(text))
			require.NoError(t, err)
			require.Len(t, documents, 2)
			assert.JSONEq(t, firstJSON, string(documents[0].JSON))
			assert.JSONEq(t, secondJSON, string(documents[1].JSON))
			assert.Equal(t, "shop", documents[0].Namespace)
			assert.True(t, documents[1].Is("x.io", "B"))
		})
	}
}

func TestItemsOfATypedListTakeItsKind(t *testing.T) {
	documents, err := Read("f", strings.NewReader(`{"apiVersion":"x.io/v1","kind":"BList","items":[{"metadata":{"name":"b"}}]}`))
	require.NoError(t, err)
	require.Len(t, documents, 1)
	assert.Equal(t, "B b (f, document 1, item 1)", documents[0].String())
}

func TestErrorsSayWhereAndQuoteNoValue(t *testing.T) {
	for text, want := range map[string]string{
		clean + "spec:\n\tx: 1\n":              "f, document 2: yaml: line 11:",
		first + second:                         `line 6: key "apiVersion" already set`,
		first + "---\njust words":              "f, document 2: is plain text",
		"kind: A\nmetadata: {name: [hunter2]}": "f, document 1: metadata.name: must be a string",
		"kind: List\nitems: hunter2":           "items: must be a list",
		firstJSON + "\n{":                      "after the end of the JSON object",
		"password: *hunter2":                   "unknown anchor",
		"password: !!int hunter2":              "cannot decode",
		"password: {{ hunter2 }}":              "invalid map key",
		"a: b\n--- hunter2\n":                  "separator",
		"[[[[[[]]]]]]":                         "nested more than 4 deep",
	} {
		_, err := Read("f", strings.NewReader(text))
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestDecodeNamesTheField(t *testing.T) {
	var into struct {
		Spec struct {
			Max int32 `json:"max"`
		} `json:"spec"`
	}
	for text, want := range map[string]string{
		"spec: {maks: 1}":  `f, document 1: unknown field "spec.maks"`,
		"spec: {max: ten}": "f, document 1: spec.max: must be a whole number up to 2147483647, not this string",
	} {
		documents, err := Read("f", strings.NewReader(text))
		require.NoError(t, err)
		assert.EqualError(t, documents[0].Decode(&into), want)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("#"), len(p))), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	_, err := Open("-", endless{})
	assert.EqualError(t, err, "standard input is larger than the limit of 64 MiB")
}

func FuzzRead(f *testing.F) {
	for _, text := range forms(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := Read("f", strings.NewReader(text))
		for _, document := range documents {
			require.Equal(t, byte('{'), document.JSON[0])
		}
	})
}

package page

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSelectorsMatchAsInPromQL(t *testing.T) {
	var sample Sample
	require.True(t, sample.parse([]byte(`requests{code="503",path="/a\nb","a.b"="it's"} 1`)))
	for text, want := range map[string]bool{
		`requests`:                               true,
		`request`:                                false,
		" requests { }\n":                        true,
		`requests{code="503",}`:                  true,
		`requests{code!="503"}`:                  false,
		`requests{code=~"5.."}`:                  true,
		`requests{code=~"5"}`:                    false,
		`requests{code=~"50|3"}`:                 false,
		`requests{code!~"5.."}`:                  false,
		`requests{code=~"\\d+", path=~"/a.b"}`:   true,
		"requests{code=~`\\d+`}":                 true,
		`requests{code='503', "a.b"='it\'s'}`:    true,
		`requests{code="503", path="/"}`:         false,
		`requests{absent=""}`:                    true,
		`requests{absent!=""}`:                   false,
		`{"requests", code="503"}`:               true,
		`{code="503", __name__="requests"}`:      true,
		`requests{path="/a\nb", code="\x3503"}`:  true,
		`requests{code=~"5..", code!~"503|504"}`: false,
	} {
		selector, err := ParseSelector(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, selector.Matches(&sample), text)
	}
}

func TestBadSelectorsSayWhatWasExpected(t *testing.T) {
	for text, want := range map[string]string{
		``:                    "needs a series name",
		`{code="1"}`:          "needs a series name",
		`rate(requests[1m])`:  `expected the end at "(requests[1m])"`,
		`requests{code=200}`:  `expected a value in quotes`,
		`requests{a=~"\d"}`:   `\\ for each backslash`,
		`requests{code}`:      "expected one of =",
		`requests{a="1" b=""`: `expected "," or "}"`,
		`requests{`:           "expected a label name at the end",
		`requests{a=~"(b"}`:   "label a: error parsing regexp: missing closing ): `(b`",
		`requests{"other"}`:   "twice",
		`{__name__=~"r.*"}`:   "__name__ takes only =",
	} {
		_, err := ParseSelector(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzParseSelector(f *testing.F) {
	f.Add("a{b=\"c\",d!~'e\\'',\"f.g\"=~`h`}")
	f.Add(`{"a.b",}`)
	f.Fuzz(func(t *testing.T, text string) {
		selector, err := ParseSelector(text)
		if err != nil {
			return
		}
		require.NotEmpty(t, selector.Name)
		require.False(t, selector.Matches(&Sample{Name: []byte(selector.Name + "x")}))
		require.True(t, selector.Matches(&Sample{Name: []byte(selector.Name)}) || len(selector.matchers) > 0)
	})
}

package page

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Selector is a series name with label matchers, as PromQL writes them.
type Selector struct {
	Name     string
	matchers []matcher
}

type matcher struct {
	label, value string
	// pattern is nil for = and !=.
	pattern *regexp.Regexp
	negated bool
}

// Matches reports whether a sample is selected.
func (s *Selector) Matches(sample *Sample) bool {
	if string(sample.Name) != s.Name {
		return false
	}
	for _, m := range s.matchers {
		value := sample.Label(m.label)
		matched := string(value) == m.value
		if m.pattern != nil {
			matched = m.pattern.Match(value)
		}
		if matched == m.negated {
			return false
		}
	}
	return true
}

// NeedsUTF8 reports whether it has a name that a page can only give in quotes.
func (s *Selector) NeedsUTF8() bool {
	return NeedsQuotes(s.Name) || slices.ContainsFunc(s.matchers, func(m matcher) bool { return NeedsQuotes(m.label) })
}

// NeedsQuotes reports whether a name is outside the classic character set.
func NeedsQuotes(name string) bool {
	return strings.ContainsFunc(name, notInName)
}

func notInName(r rune) bool { return r > unicode.MaxASCII || !nameBytes[r] }

// ParseSelector reads name, name{matchers} or {"name", matchers}.
func ParseSelector(text string) (*Selector, error) {
	p := &selectorParser{rest: text}
	p.Name = p.bare()
	if p.take("{") {
		for closed := p.take("}"); !closed; {
			if err := p.item(); err != nil {
				return nil, err
			}
			comma := p.take(",")
			if closed = p.take("}"); !closed && !comma {
				return nil, p.expected(`"," or "}"`)
			}
		}
	}
	if p.skipSpace(); p.rest != "" {
		return nil, p.expected("the end")
	}
	if p.Name == "" {
		return nil, errors.New("it needs a series name")
	}
	return &p.Selector, nil
}

type selectorParser struct {
	Selector
	rest string
}

// item reads a matcher, or the name in quotes.
func (p *selectorParser) item() error {
	label := p.bare()
	if label == "" {
		var ok bool
		if label, ok = p.quoted(); !ok || label == "" {
			return p.expected("a label name")
		}
		if p.skipSpace(); strings.HasPrefix(p.rest, ",") || strings.HasPrefix(p.rest, "}") {
			return p.setName(label)
		}
	}
	operators := []string{"=~", "!~", "!=", "="}
	found := slices.IndexFunc(operators, p.take)
	if found < 0 {
		return p.expected("one of =, !=, =~ and !~")
	}
	value, ok := p.quoted()
	if !ok {
		return p.expected(`a value in quotes, with \\ for each backslash,`)
	}
	return p.add(label, operators[found], value)
}

func (p *selectorParser) add(label, operator, value string) error {
	if label == "__name__" {
		if operator != "=" {
			return errors.New("it must name one series, so __name__ takes only =")
		}
		return p.setName(value)
	}
	m := matcher{label: label, value: value, negated: operator[0] == '!'}
	if strings.HasSuffix(operator, "~") {
		// Checked alone first, so that the error quotes what was written.
		_, err := regexp.Compile(value)
		if err == nil {
			m.pattern, err = regexp.Compile("^(?s:" + value + ")$")
		}
		if err != nil {
			return fmt.Errorf("label %s: %w", label, err)
		}
	}
	p.matchers = append(p.matchers, m)
	return nil
}

func (p *selectorParser) setName(name string) error {
	if p.Name != "" {
		return errors.New("it names the series twice")
	}
	p.Name = name
	return nil
}

func (p *selectorParser) expected(what string) error {
	if p.rest == "" {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %.24q", what, p.rest)
}

func (p *selectorParser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *selectorParser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *selectorParser) bare() string {
	p.skipSpace()
	end := strings.IndexFunc(p.rest+" ", notInName)
	name := p.rest[:end]
	p.rest = p.rest[end:]
	return name
}

// quoted reads a string in any of PromQL's three kinds of quotes.
func (p *selectorParser) quoted() (string, bool) {
	if p.skipSpace(); p.rest == "" || !strings.ContainsRune("\"'`", rune(p.rest[0])) {
		return "", false
	}
	quote, rest := p.rest[0], p.rest[1:]
	if quote == '`' {
		value, rest, closed := strings.Cut(rest, "`")
		p.rest = rest
		return value, closed
	}
	var value strings.Builder
	for rest == "" || rest[0] != quote {
		r, multibyte, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			return "", false
		}
		if rest = tail; multibyte {
			value.WriteRune(r)
		} else {
			value.WriteByte(byte(r))
		}
	}
	p.rest = rest[1:]
	return value.String(), true
}

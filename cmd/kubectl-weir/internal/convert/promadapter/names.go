package promadapter

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// maxSpellings bounds the names that one pattern may stand for.
const maxSpellings = 256

var (
	leadingName = regexp.MustCompile(`^\s*([a-zA-Z_:][a-zA-Z0-9_:]*)`)
	nameMatcher = regexp.MustCompile(`__name__\s*(=~|!~|!=|=)\s*("(?:[^"\\]|\\.)*"|'[^']*'|` + "`[^`]*`)")
	seriesName  = regexp.MustCompile(`^[a-zA-Z_:][a-zA-Z0-9_:]*$`)
)

// filter is a pattern that a series' name must match, or must not.
type filter struct {
	pattern *regexp.Regexp
	want    bool
}

// naming is how a rule picks series, and names their metrics.
type naming struct {
	// listed are the series that the rule spells out; with none it is a pattern.
	listed  []string
	filters []filter
	matches *regexp.Regexp
	as      string
}

// addSelector reads what a series selector says of the series' name. Its other
// matchers only steer the adapter's discovery, and are in no query.
func (n *naming) addSelector(selector string) error {
	if name := leadingName.FindStringSubmatch(selector); name != nil {
		n.listed = name[1:]
	}
	for _, matcher := range nameMatcher.FindAllStringSubmatch(selector, -1) {
		operator, value := matcher[1], matcher[2][1:len(matcher[2])-1]
		if unquoted, err := strconv.Unquote(`"` + value + `"`); err == nil && matcher[2][0] != '`' {
			value = unquoted
		}
		if !strings.HasSuffix(operator, "~") {
			value = regexp.QuoteMeta(value)
		}
		if err := n.addFilter("^(?:"+value+")$", operator[0] == '='); err != nil {
			return err
		}
	}
	return nil
}

func (n *naming) addFilter(expression string, want bool) error {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return errors.New("is not a regular expression")
	}
	n.filters = append(n.filters, filter{pattern, want})
	if want && n.listed == nil && strings.HasPrefix(expression, "^") && strings.HasSuffix(expression, "$") {
		n.listed = spell(pattern, nil)
	}
	return nil
}

func (n *naming) setMapping(matches, as string) error {
	if err := n.addFilter(cmp.Or(matches, ".*"), true); err != nil {
		return err
	}
	n.matches = n.filters[len(n.filters)-1].pattern
	if as == "" && n.matches.NumSubexp() > 1 {
		return errors.New("has several groups, so it needs name.as")
	}
	n.as = cmp.Or(as, fmt.Sprintf("${%d}", n.matches.NumSubexp()))
	return nil
}

// metricOf returns the name that a series is served under, or "" if the rule does not cover it.
func (n *naming) metricOf(series string) string {
	if !seriesName.MatchString(series) || n.listed != nil && !slices.Contains(n.listed, series) {
		return ""
	}
	for _, f := range n.filters {
		if f.pattern.MatchString(series) != f.want {
			return ""
		}
	}
	return string(n.matches.ExpandString(nil, n.as, series, n.matches.FindStringSubmatchIndex(series)))
}

// seriesOf returns the series that the rule would serve under a name.
func (n *naming) seriesOf(metric string) []string {
	candidates := n.listed
	if candidates == nil {
		candidates = append(n.invert(metric), metric)
	}
	var found []string
	for _, series := range candidates {
		// Clients lower the case of an External metric's name.
		if strings.EqualFold(n.metricOf(series), metric) && !slices.Contains(found, series) {
			found = append(found, series)
		}
	}
	return found
}

var groupMark = regexp.MustCompile("\x00([0-9]+)\x00")

// invert works the mapping backwards: it finds what each group of matches
// held, by reading the metric's name against as, and spells matches with that.
func (n *naming) invert(metric string) []string {
	var marks string
	var bounds []int
	for group := range n.matches.NumSubexp() + 1 {
		mark := fmt.Sprintf("\x00%d\x00", group)
		bounds = append(bounds, len(marks), len(marks)+len(mark))
		marks += mark
	}
	shape := regexp.QuoteMeta(string(n.matches.ExpandString(nil, n.as, marks, bounds)))
	reader, err := regexp.Compile("^" + groupMark.ReplaceAllString(shape, "(?P<g$1>.*)") + "$")
	if err != nil || !reader.MatchString(metric) {
		return nil
	}
	groups := map[int]string{}
	for i, text := range reader.FindStringSubmatch(metric)[1:] {
		group, _ := strconv.Atoi(reader.SubexpNames()[i+1][1:])
		groups[group] = text
	}
	if whole, known := groups[0]; known {
		return []string{whole}
	}
	return spell(n.matches, groups)
}

// spell lists the texts that a pattern matches once its groups are filled in, or nil if they are too many.
func spell(pattern *regexp.Regexp, groups map[int]string) []string {
	tree, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	return spellNode(tree, groups)
}

func spellNode(node *syntax.Regexp, groups map[int]string) (texts []string) {
	switch node.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText, syntax.OpBeginLine, syntax.OpEndLine:
		return []string{""}
	case syntax.OpLiteral:
		if node.Flags&syntax.FoldCase == 0 {
			return []string{string(node.Rune)}
		}
	case syntax.OpCharClass:
		for i := 0; i < len(node.Rune); i += 2 {
			for r := node.Rune[i]; r <= node.Rune[i+1] && len(texts) <= maxSpellings; r++ {
				texts = append(texts, string(r))
			}
		}
	case syntax.OpCapture:
		if text, known := groups[node.Cap]; known {
			return []string{text}
		}
		return spellNode(node.Sub[0], groups)
	case syntax.OpQuest, syntax.OpAlternate, syntax.OpConcat:
		texts = spellParts(node, groups)
	}
	if len(texts) > maxSpellings {
		return nil
	}
	return texts
}

func spellParts(node *syntax.Regexp, groups map[int]string) (texts []string) {
	if node.Op != syntax.OpAlternate {
		texts = []string{""}
	}
	for _, sub := range node.Sub {
		parts := spellNode(sub, groups)
		if parts == nil || len(texts) > maxSpellings {
			return nil
		}
		if node.Op != syntax.OpConcat {
			texts = append(texts, parts...)
			continue
		}
		heads := texts
		texts = nil
		for _, head := range heads {
			for _, part := range parts {
				texts = append(texts, head+part)
			}
		}
	}
	return texts
}

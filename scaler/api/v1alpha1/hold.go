package v1alpha1

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// HoldAnnotation holds a Hold as JSON. A sync of the spec leaves an annotation alone:
//
//	weir.io/hold: '{"min":10,"until":"2027-03-01T20:00:00Z","reason":"launch"}'
const HoldAnnotation = "weir.io/hold"

const maxHoldText = 256

// Hold overrides an Autoscaler until a set time, outside minReplicas and maxReplicas if need be.
type Hold struct {
	// min is a count that the workload does not fall below.
	// +optional
	Min *int32 `json:"min,omitempty"`
	// exactly is a count that the workload is kept at, whatever its metrics say.
	// +optional
	Exactly *int32 `json:"exactly,omitempty"`
	// until is when the hold ends.
	Until metav1.Time `json:"until"`
	// reason is a note for whoever finds the hold.
	// +optional
	Reason string `json:"reason,omitempty"`
	// by is who placed the hold, in their own words.
	// +optional
	By string `json:"by,omitempty"`
}

// ParseHold reads the value of HoldAnnotation. An expired hold is no error: see Active.
func ParseHold(value string) (*Hold, error) {
	decoder := json.NewDecoder(strings.NewReader(value))
	decoder.DisallowUnknownFields()
	var hold Hold
	if err := decoder.Decode(&hold); err != nil {
		return nil, fmt.Errorf("not a JSON object with min or exactly, and until: %w", err)
	}
	if strings.TrimSpace(value[decoder.InputOffset():]) != "" {
		return nil, errors.New("text follows the JSON object")
	}
	if err := hold.validate(); err != nil {
		return nil, err
	}
	hold.Until = hold.Until.Rfc3339Copy()
	return &hold, nil
}

// Annotation checks the hold and returns it as the value of HoldAnnotation.
func (h *Hold) Annotation() (string, error) {
	if err := h.validate(); err != nil {
		return "", err
	}
	value, err := json.Marshal(h)
	return string(value), err
}

// Active reports whether there is a hold and it has not ended.
func (h *Hold) Active(now time.Time) bool {
	return h != nil && now.Before(h.Until.Time)
}

func (h *Hold) validate() error {
	switch {
	case (h.Min == nil) == (h.Exactly == nil):
		return errors.New("a hold needs one of min and exactly")
	case h.Min != nil && *h.Min < 1:
		return errors.New("min must be at least 1")
	case h.Exactly != nil && *h.Exactly < 0:
		return errors.New("exactly must not be negative")
	case h.Until.IsZero():
		return errors.New("until is required")
	case h.Until.UTC().Year() < 1970 || h.Until.UTC().Year() > 9999:
		return errors.New("until must be in the years 1970 to 9999")
	case utf8.RuneCountInString(h.Reason) > maxHoldText:
		return fmt.Errorf("reason is longer than %d characters", maxHoldText)
	case utf8.RuneCountInString(h.By) > maxHoldText:
		return fmt.Errorf("by is longer than %d characters", maxHoldText)
	}
	return nil
}

package keda

import (
	"cmp"
	"strconv"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/convert/ledger"
	scaler "github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

// switches are the annotations that change how KEDA scales.
type switches struct {
	pausedAt, paused          *ledger.Field
	noDown, noUp, forceActive bool
}

func readSwitches(annotations *ledger.Field) switches {
	get := func(name string) *ledger.Field {
		field := annotations.Get("autoscaling.keda.sh/" + name)
		field.Take()
		return field
	}
	return switches{
		pausedAt: get("paused-replicas"), paused: get("paused"),
		noDown: isOn(get("paused-scale-in")), noUp: isOn(get("paused-scale-out")), forceActive: isOn(get("force-activation")),
	}
}

// isOn follows KEDA, for which any value but false turns a switch on.
func isOn(annotation *ledger.Field) bool {
	on, err := strconv.ParseBool(annotation.Text())
	return annotation.Exists() && (on || err != nil)
}

// never stands in for the end that a hold must have and a pause has not.
var never = metav1.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)

func (s *scaledObject) pause(sw switches) {
	switch {
	case sw.pausedAt.Exists():
		sw.pausedAt.Required()
		hold := scaler.Hold{Exactly: new(sw.pausedAt.Count(0)), Until: never, Reason: "paused in KEDA"}
		annotation, err := hold.Annotation()
		if err != nil {
			sw.pausedAt.Fail("%v", err)
		}
		s.autoscaler.Annotations[scaler.HoldAnnotation] = annotation
		sw.pausedAt.Note(ledger.Differs, "is now a hold with no end; to resume, run kubectl weir release %s and delete the annotation %s from the manifest",
			s.autoscaler.Name, scaler.HoldAnnotation)
	case isOn(sw.paused):
		s.out.Mode = scaler.ModeObserve
		sw.paused.Note(ledger.Differs, "is now mode: Observe; to resume, set mode: Scale")
	}
	if !sw.noDown && !sw.noUp {
		return
	}
	s.out.Behavior = cmp.Or(s.out.Behavior, &autoscalingv2.HorizontalPodAutoscalerBehavior{})
	if sw.noDown {
		s.out.Behavior.ScaleDown = disabled(s.out.Behavior.ScaleDown)
	}
	if sw.noUp {
		s.out.Behavior.ScaleUp = disabled(s.out.Behavior.ScaleUp)
	}
}

func disabled(rules *autoscalingv2.HPAScalingRules) *autoscalingv2.HPAScalingRules {
	rules = cmp.Or(rules, &autoscalingv2.HPAScalingRules{})
	rules.SelectPolicy = new(autoscalingv2.DisabledPolicySelect)
	return rules
}

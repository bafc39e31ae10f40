package doctor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/cluster"
	"github.com/weir-autoscaler/weir/internal/health"
	scaler "github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

// deployer matches the field managers of the tools that apply manifests again and again.
var deployer = regexp.MustCompile(`(?i)argo-?cd|kustomize-controller|helm|flux|fleet|configsync|kapp|terraform|pulumi|gitops`)

func (e examination) gitOps() {
	writer := cmp.Or(e.overwriter(), e.declarer())
	if writer == "" || e.observes() {
		return
	}
	severity, when := Warning, "each sync"
	if strings.HasPrefix(writer, "kubectl") && e.overwriter() == "" {
		// It may have been applied once, by hand.
		severity, when = Note, "applying that manifest again"
	}
	e.found(severity, checkGitOps, fmt.Sprintf("%s sets spec.replicas of %s, so %s undoes the scaling", writer, cluster.Reference(e.Spec.ScaleTargetRef), when),
		"remove replicas from the manifest, at a quiet time: the apply that removes it can reset the count to 1 once")
}

// overwriter names the tool that has undone the Autoscaler's count, by the Autoscaler's own account.
func (e examination) overwriter() string {
	if e.Autoscaler == nil || e.Autoscaler.Status.LastExternalScale == nil {
		return ""
	}
	manager := e.Autoscaler.Status.LastExternalScale.Manager
	for _, c := range e.Conditions {
		if c.Type == scaler.ConditionReplicasContested && health.Troubled(c) {
			return cmp.Or(manager, "another client")
		}
	}
	if deployer.MatchString(manager) {
		return manager
	}
	return ""
}

// declarer names the tool whose manifest of the target has replicas in it.
func (e examination) declarer() string {
	entries := e.Target.GetManagedFields()
	for _, entry := range entries {
		// Whoever creates the target owns the default of 1, even with no replicas in the manifest.
		declared := entry.Operation == metav1.ManagedFieldsOperationApply || deployer.MatchString(entry.Manager) && e.Replicas != 1
		if declared && entry.Subresource == "" && entry.FieldsV1 != nil && hasField(entry.FieldsV1.GetRawBytes(), "f:spec", "f:replicas") {
			return entry.Manager
		}
	}
	if !hasField([]byte(e.Target.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), "spec", "replicas") {
		return ""
	}
	if i := slices.IndexFunc(entries, func(entry metav1.ManagedFieldsEntry) bool { return deployer.MatchString(entry.Manager) }); i >= 0 {
		return entries[i].Manager
	}
	return "kubectl apply"
}

func hasField(document []byte, outer, inner string) bool {
	var top, nested map[string]json.RawMessage
	return json.Unmarshal(document, &top) == nil && json.Unmarshal(top[outer], &nested) == nil && nested[inner] != nil
}

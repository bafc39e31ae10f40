package sources

import (
	"context"
	"fmt"

	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/weir-autoscaler/weir/sources/internal/awsauth"
	"github.com/weir-autoscaler/weir/sources/internal/collect"
	"github.com/weir-autoscaler/weir/sources/internal/kafka"
	"github.com/weir-autoscaler/weir/sources/internal/netguard"
	"github.com/weir-autoscaler/weir/sources/internal/pods"
	"github.com/weir-autoscaler/weir/sources/internal/prometheus"
	"github.com/weir-autoscaler/weir/sources/internal/sqs"
)

// newCollectors returns the collector for each value of MetricSourceSpec.Type.
func newCollectors(ctx context.Context, mgr manager.Manager, opts Options) (map[string]collect.Collector, error) {
	core, err := corev1.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("making the client for ServiceAccounts: %w", err)
	}
	guard := netguard.Guard{Allow: opts.AllowNetworks}
	identities := awsauth.New(ctx, guard, opts.AWSIdentityNamespaces, func(namespace string) awsauth.ServiceAccounts {
		return core.ServiceAccounts(namespace)
	})
	return map[string]collect.Collector{
		"kafka":      kafka.New(guard, identities),
		"sqs":        sqs.New(guard, identities),
		"pods":       pods.New(guard, mgr.GetCache()),
		"prometheus": prometheus.New(guard, mgr.GetCache()),
	}, nil
}

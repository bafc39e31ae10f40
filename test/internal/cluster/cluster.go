// Package cluster runs a real Kubernetes control plane as plain processes on loopback, with a
// stand-in for its nodes.
package cluster

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/weir-autoscaler/weir/test/internal/node"
	"github.com/weir-autoscaler/weir/test/internal/process"
)

// Options adjust a cluster. The zero value has Kubernetes' defaults.
type Options struct {
	// HPAPeriod is how often the stock HPA evaluates. Kubernetes' default is 15 s.
	HPAPeriod time.Duration
	// HPADownscaleWindow is its stabilisation window for shrinking. Kubernetes' default is 5 minutes.
	HPADownscaleWindow time.Duration
	// APIServerFlags are added to kube-apiserver's.
	APIServerFlags []string
	// ControllerFlags are added to kube-controller-manager's.
	ControllerFlags []string
	// NoPods leaves out the node and the controllers that make Pods. A Deployment is then just a
	// replica count, which suits large fleets.
	NoPods bool
}

// Cluster is a running control plane.
type Cluster struct {
	// Dir holds the logs, keys and data.
	Dir string
	// Kubeconfig is the path of an administrator's kubeconfig.
	Kubeconfig string
	// Config, Client and Clientset act as that administrator, with no rate limit. Client reads from
	// the server, and knows Weir's types.
	Config    *rest.Config
	Client    client.WithWatch
	Clientset kubernetes.Interface

	// The processes can be killed, paused and started again.
	Etcd, APIServer, ControllerManager *process.Process

	node *node.Node
}

// Start runs a cluster in a new folder under dir. It takes a few seconds.
func Start(ctx context.Context, dir string, options Options) (_ *Cluster, err error) {
	c := &Cluster{Etcd: new(process.Process), APIServer: new(process.Process), ControllerManager: new(process.Process)}
	if c.Dir, err = os.MkdirTemp(dir, "cluster-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.Stop()
		}
	}()
	port := process.FreePort()
	if err := c.writeCredentials(port); err != nil {
		return nil, err
	}
	etcdURL, err := c.startEtcd(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.startAPIServer(ctx, port, etcdURL, options); err != nil {
		return nil, err
	}
	if err := c.startControllerManager(ctx, options); err != nil {
		return nil, err
	}
	if !options.NoPods {
		c.node, err = node.Start(ctx, c.Clientset, c.path("pods"))
	}
	return c, err
}

// Stop kills every process of the cluster, workers included. Their logs stay in Dir.
func (c *Cluster) Stop() {
	if c.node != nil {
		c.node.Stop()
	}
	c.ControllerManager.Kill()
	c.APIServer.Kill()
	c.Etcd.Kill()
	_ = os.RemoveAll(c.path("etcd")) // Large, and of no use afterwards.
}

// RestartAPIServer kills kube-apiserver and waits until a new one is ready on the same port.
func (c *Cluster) RestartAPIServer(ctx context.Context) error {
	c.APIServer.Kill()
	return c.APIServer.Start(ctx)
}

func (c *Cluster) path(name string) string { return filepath.Join(c.Dir, name) }

func (c *Cluster) connect(config *rest.Config) error {
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	var errClient, errClientset error
	c.Config = config
	c.Client, errClient = client.NewWithWatch(config, client.Options{Scheme: scheme})
	c.Clientset, errClientset = kubernetes.NewForConfig(config)
	return errors.Join(errClient, errClientset)
}

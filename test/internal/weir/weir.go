// Package weir runs the Weir server of this checkout against a local cluster.
package weir

import (
	"context"
	"crypto/tls"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/weir-autoscaler/weir/test/internal/cluster"
	"github.com/weir-autoscaler/weir/test/internal/process"
	"github.com/weir-autoscaler/weir/test/internal/programs"
)

// Options adjust a server.
type Options struct {
	// Args come after those that Start sets, so they win.
	Args []string
	// Env is added to the environment.
	Env []string
	// Kubeconfig is the identity that it runs as. The default is the cluster's administrator.
	Kubeconfig string
	// Path is the program. The default is built from the checkout.
	Path string
	// GuardLoopback leaves out --allow-networks, so that sources cannot reach the local backends.
	GuardLoopback bool

	// chartArgs come first, so that the local address and port win.
	chartArgs []string
}

// Server is a running Weir. Its process can be stopped, killed, paused and started again.
type Server struct {
	*process.Process
	// Port is where it serves on 127.0.0.1, and URL the same with its scheme.
	Port int
	URL  string
}

// Weir signs its own certificate unless told otherwise.
var probe = &http.Client{Transport: &http.Transport{
	TLSClientConfig:   &tls.Config{InsecureSkipVerify: true},
	DisableKeepAlives: true,
}}

// Start runs a server and waits until it is ready. The cluster needs Weir's CRDs.
func Start(ctx context.Context, c *cluster.Cluster, options Options) (*Server, error) {
	dir, err := os.MkdirTemp(c.Dir, "weir-")
	if err != nil {
		return nil, err
	}
	if options.Path == "" {
		if options.Path, err = programs.Build(ctx, "cmd/weir"); err != nil {
			return nil, err
		}
	}
	if options.Kubeconfig == "" {
		options.Kubeconfig = c.Kubeconfig
	}
	port := process.FreePort()
	args := []string{
		"--kubeconfig=" + options.Kubeconfig,
		"--bind-address=127.0.0.1",
		"--secure-port=" + strconv.Itoa(port),
	}
	if !options.GuardLoopback {
		args = append(args, "--allow-networks=127.0.0.0/8")
	}
	s := &Server{Port: port, URL: "https://" + process.Address(port)}
	s.Process = &process.Process{
		Path:  options.Path,
		Args:  slices.Concat(options.chartArgs, args, options.Args),
		Env:   append([]string{"AWS_EC2_METADATA_DISABLED=true"}, options.Env...),
		Log:   filepath.Join(dir, "weir.log"),
		Ready: process.Answering(probe, s.URL+"/readyz"),
	}
	return s, s.Start(ctx)
}

// Install is the shortest way to a working Weir: its CRDs, a server, and the three APIServices.
func Install(ctx context.Context, c *cluster.Cluster, options Options) (*Server, error) {
	if err := c.InstallCRDs(ctx); err != nil {
		return nil, err
	}
	s, err := Start(ctx, c, options)
	if err != nil {
		return nil, err
	}
	if err := c.Route(ctx, s.Port, cluster.MetricsAPIs...); err != nil {
		s.Kill()
		return nil, err
	}
	return s, nil
}

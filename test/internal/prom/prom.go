// Package prom runs a real Prometheus server.
package prom

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/weir-autoscaler/weir/test/internal/process"
	"github.com/weir-autoscaler/weir/test/internal/programs"
)

const config = `
global: {scrape_interval: 1s, scrape_timeout: 1s}
scrape_configs:
- job_name: pods
  file_sd_configs: [{files: ["targets/*.json"], refresh_interval: 5s}]
`

// Server is a running Prometheus. It scrapes its targets every second.
type Server struct {
	*process.Process
	// Address is its host and port, and URL the base of its API.
	Address, URL string

	targets string
}

// Target is a page at http://Address/metrics, and the labels that its series get.
type Target struct {
	Address string
	Labels  map[string]string
}

// Start runs a server with no targets, in a new folder under dir. flags are added to its own.
func Start(ctx context.Context, dir string, flags ...string) (*Server, error) {
	s, err := New(ctx, dir, flags...)
	if err != nil {
		return nil, err
	}
	return s, s.Start(ctx)
}

// New returns a server that is not started yet, so that a secured one can be given its own Ready.
func New(ctx context.Context, dir string, flags ...string) (*Server, error) {
	path, err := programs.Find(ctx, "prometheus")
	if err != nil {
		return nil, err
	}
	if dir, err = os.MkdirTemp(dir, "prometheus-"); err != nil {
		return nil, err
	}
	address, configFile := process.FreeAddress(), filepath.Join(dir, "prometheus.yaml")
	s := &Server{Address: address, URL: "http://" + address, targets: filepath.Join(dir, "targets")}
	if err := os.Mkdir(s.targets, 0o750); err != nil {
		return nil, err
	}
	if err := os.WriteFile(configFile, []byte(config), 0o600); err != nil {
		return nil, err
	}
	s.Process = &process.Process{
		Path: path,
		Args: append([]string{
			"--config.file=" + configFile,
			"--storage.tsdb.path=" + filepath.Join(dir, "data"),
			"--web.listen-address=" + address,
		}, flags...),
		Log:   filepath.Join(dir, "prometheus.log"),
		Ready: process.Answering(http.DefaultClient, s.URL+"/-/ready"),
	}
	return s, nil
}

// Scrape replaces the targets of one named set. Prometheus takes them up within about five seconds.
func (s *Server) Scrape(set string, targets ...Target) error {
	type group struct {
		Targets []string          `json:"targets"`
		Labels  map[string]string `json:"labels,omitempty"`
	}
	groups := make([]group, len(targets))
	for i, target := range targets {
		groups[i] = group{Targets: []string{target.Address}, Labels: target.Labels}
	}
	text, err := json.Marshal(groups)
	if err != nil {
		return fmt.Errorf("encoding targets: %w", err)
	}
	// The rename keeps Prometheus from reading half a file.
	draft := filepath.Join(s.targets, set)
	if err := os.WriteFile(draft, text, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, draft+".json")
}

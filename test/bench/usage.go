package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"

	"github.com/weir-autoscaler/weir/test/internal/process"
)

const mib = 1 << 20

// usage is the sum over the measured programs.
type usage struct {
	at             time.Time
	cpuSeconds     float64
	resident, peak float64
}

func (b *bench) usage() (usage, error) {
	total := usage{at: time.Now()}
	for _, p := range b.measured {
		proc, err := procfs.NewProc(p.PID())
		if err != nil {
			return total, err
		}
		stat, err := proc.Stat()
		if err != nil {
			return total, err
		}
		status, err := proc.NewStatus()
		if err != nil {
			return total, err
		}
		total.cpuSeconds += stat.CPUTime()
		total.resident += float64(status.VmRSS) / mib
		total.peak += float64(status.VmHWM) / mib
	}
	return total, nil
}

// observe records CPU and memory over one window, and how fast a counter rose in it.
func (b *bench) observe(ctx context.Context, cpu, memory, rate measure, counter func() int64) error {
	counted := counter()
	before, err := b.usage()
	if err != nil {
		return err
	}
	if err := sleep(ctx, *window); err != nil {
		return err
	}
	after, err := b.usage()
	if err != nil {
		return err
	}
	seconds := after.at.Sub(before.at).Seconds()
	b.record(cpu, (after.cpuSeconds-before.cpuSeconds)/seconds)
	b.record(memory, after.resident)
	b.record(rate, float64(counter()-counted)/seconds)
	return b.profile(ctx, cpu.name)
}

// profile saves Weir's profiles, if they were asked for.
func (b *bench) profile(ctx context.Context, phase string) error {
	if *profiles == "" || b.weir == nil {
		return nil
	}
	client, err := b.proxyClient("admin", "system:masters", "")
	if err != nil {
		return err
	}
	for kind, path := range map[string]string{"cpu": "profile?seconds=10", "heap": "heap?gc=1"} {
		body, err := process.Get(ctx, client, b.weir.URL+"/debug/pprof/"+path)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(*profiles, fmt.Sprintf("%s %s.%s", b.name, phase, kind)), body, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// writes is kube-apiserver's own count of writes by anyone, to anything but Leases and access reviews.
func (b *bench) writes(ctx context.Context) (float64, error) {
	page, err := b.cluster.Get(ctx, "/metrics")
	if err != nil {
		return 0, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(page))
	if err != nil {
		return 0, err
	}
	var total float64
	for _, series := range families["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, label := range series.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		if slices.Contains([]string{"POST", "PUT", "PATCH", "APPLY", "DELETE"}, labels["verb"]) &&
			!slices.Contains([]string{"leases", "subjectaccessreviews", "tokenreviews"}, labels["resource"]) {
			total += series.GetCounter().GetValue()
		}
	}
	return total, nil
}

// settle waits until writes have stopped, or for a program that never stops, the limit.
func (b *bench) settle(ctx context.Context, limit time.Duration) error {
	last := -1.0
	for end := time.Now().Add(limit); time.Now().Before(end); {
		writes, err := b.writes(ctx)
		if err != nil || writes == last {
			return err
		}
		last = writes
		if err := sleep(ctx, 5*time.Second); err != nil {
			return err
		}
	}
	return nil
}

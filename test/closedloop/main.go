// Command closedloop sends the same traffic to consumer groups on Apache Kafka that are scaled in
// different ways, and prints what happened to each beside what the simulator predicted.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	controllerlog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/weir-autoscaler/weir/scaler/simulate"
)

func main() {
	length := flag.Duration("length", 12*time.Minute, "how long messages arrive")
	flag.Parse()
	klog.SetLogger(logr.Discard())
	controllerlog.SetLogger(logr.Discard())
	if *length < time.Minute {
		log.Fatal("-length must be at least 1m")
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	err := compare(ctx, traffic(*length))
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, arrivals []simulate.Interval) error {
	dir, err := os.MkdirTemp("", "weir-closedloop-")
	if err != nil {
		return err
	}
	measured, err := measure(ctx, dir, arrivals)
	if err != nil {
		return fmt.Errorf("%w\nThe logs are in %s", err, dir)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "POLICY\t\tP99 WAIT\tREPLICA-SECONDS\tSCALE EVENTS\tPEAK REPLICAS")
	row := func(policy, origin string, r *simulate.Result) {
		fmt.Fprintf(table, "%s\t%s\t%.1f s\t%.0f\t%d\t%d\n", policy, origin, r.P99WaitSeconds, r.ReplicaSeconds, r.ScaleEvents, r.PeakReplicas)
	}
	for i, p := range policies {
		row(p.String(), "measured", &measured[i])
		for _, lead := range []time.Duration{0, commitInterval / 2} {
			predicted, err := p.predict(arrivals, lead)
			if err != nil {
				return err
			}
			row("", fmt.Sprint("predicted, commit lead ", lead), predicted)
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

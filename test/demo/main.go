// Command demo shows Weir scaling real Kafka consumers on a local control plane.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	controllerlog "sigs.k8s.io/controller-runtime/pkg/log"
)

func main() {
	once := flag.Bool("once", false, "send one burst, then exit: with 0 only if the consumers grew, drained it and shrank")
	flag.Parse()
	log.SetFlags(0)
	klog.SetLogger(logr.Discard())
	controllerlog.SetLogger(logr.Discard())
	if err := run(*once); err != nil {
		log.Fatal(err)
	}
}

func run(once bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	dir, err := os.MkdirTemp("", "weir-demo-")
	if err != nil {
		return err
	}

	var s stage
	if err = s.build(ctx, dir); err == nil {
		err = s.play(ctx, once)
	}
	s.stop()

	if ctx.Err() == nil && err != nil {
		return fmt.Errorf("%w\nThe logs are in %s", err, dir)
	}
	fmt.Println("\nEverything has stopped.")
	if once && err != nil {
		return errors.Join(errors.New("interrupted before the burst was over"), os.RemoveAll(dir))
	}
	return os.RemoveAll(dir)
}

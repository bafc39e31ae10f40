// Package broker runs Kafka on loopback: Apache Kafka itself, or an embedded imitation.
package broker

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/weir-autoscaler/weir/test/internal/programs"
)

// Kafka is a cluster of either kind. Topics and commits last through Kill and Restart.
type Kafka interface {
	// Addresses lists each broker's plain listener.
	Addresses() []string
	// Client is connected to the cluster, with every right.
	Client() *Client
	// Kill ends every broker abruptly: connections drop and new ones are refused.
	Kill()
	// Pause makes every broker accept connections and answer nothing.
	Pause()
	// Restart ends Kill and Pause, and returns when the brokers answer.
	Restart(ctx context.Context) error
	// Stop ends the cluster for good.
	Stop()
}

// Start runs one broker of Apache Kafka. Without Java it says so and runs an embedded one, unless
// the variable CI is set.
func Start(ctx context.Context, dir string) (Kafka, error) {
	apache, err := StartApache(ctx, dir, Options{})
	switch {
	case err == nil:
		return apache, nil
	case !Optional(err):
		return nil, err
	}
	fmt.Fprintf(os.Stderr, "Using the embedded Kafka broker: %v\n", err)
	return StartEmbedded(1)
}

// Optional reports whether err, from StartApache, is a missing Java outside CI.
func Optional(err error) bool {
	return errors.Is(err, programs.ErrNoJava) && os.Getenv("CI") == ""
}

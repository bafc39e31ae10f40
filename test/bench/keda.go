package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/weir-autoscaler/weir/test/internal/cluster"
	"github.com/weir-autoscaler/weir/test/internal/pki"
	"github.com/weir-autoscaler/weir/test/internal/process"
)

const scaledObjectManifest = `
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: %[1]s}
spec:
  scaleTargetRef: {name: %[1]s}
  minReplicaCount: %[3]d
  maxReplicaCount: %[4]d
  triggers:
  - {type: kafka, metadata: {bootstrapServers: "%[2]s", consumerGroup: %[1]s, topic: %[1]s, lagThreshold: "%[5]d"}}
`

// kedaFleet runs KEDA at its defaults, but for a client limit of 500 requests a second.
func kedaFleet(size int) fleet {
	f, port := weirFleet(size), process.FreePort()
	f.prepare = installKEDA
	f.start = func(ctx context.Context, b *bench) error { return startKEDA(ctx, b, port) }
	f.manifest = func(name, brokers string, minReplicas int) string {
		return fmt.Sprintf(scaledObjectManifest, name, brokers, minReplicas, partitions, perReplica)
	}
	f.more = func(ctx context.Context, s bursts) error {
		path := externalPath + "s0-kafka-" + member(0) + "?labelSelector=scaledobject.keda.sh/name%3D" + member(0)
		return s.load(ctx, externalReads, "https://"+process.Address(port)+path, acceptJSON)
	}
	return f
}

func installKEDA(ctx context.Context, b *bench) error {
	_, err := b.cluster.Kubectl(ctx, "", "apply", "--server-side", "--filename", filepath.Join(*kedaDir, "crds"))
	if err == nil {
		_, err = b.cluster.Kubectl(ctx, "", "wait", "--for=condition=Established", "crd", "--all")
	}
	return err
}

func startKEDA(ctx context.Context, b *bench, port int) error {
	certs, err := os.MkdirTemp(b.dir, "keda-")
	if err != nil {
		return err
	}
	ca := pki.NewCA("keda")
	if err := errors.Join(ca.Write(filepath.Join(certs, "ca")), ca.Issue("keda").Write(filepath.Join(certs, "tls"))); err != nil {
		return err
	}
	program := func(name, listensOn string, args ...string) *process.Process {
		return &process.Process{
			Path: filepath.Join(*kedaDir, name), Log: filepath.Join(certs, name+".log"), Ready: process.Listening(listensOn),
			Args: append(args, "--cert-dir="+certs, "--kube-api-qps=500", "--kube-api-burst=1000", "--zap-log-level=error"),
			Env: []string{
				"KUBECONFIG=" + b.cluster.Kubeconfig, "WATCH_NAMESPACE=", "POD_NAMESPACE=default",
				"KEDA_CLUSTER_OBJECT_NAMESPACE=default", "AWS_EC2_METADATA_DISABLED=true",
			},
		}
	}
	operator := process.FreeAddress()
	b.measured = []*process.Process{
		program("keda", operator, "--metrics-service-bind-address="+operator,
			"--metrics-bind-address="+process.FreeAddress(), "--health-probe-bind-address="+process.FreeAddress()),
		program("keda-adapter", process.Address(port), append(b.adapterArgs(port), "--metrics-service-address="+operator,
			"--port="+strconv.Itoa(process.FreePort()),
			"--tls-cert-file="+filepath.Join(certs, "tls.crt"), "--tls-private-key-file="+filepath.Join(certs, "tls.key"))...),
	}
	for _, p := range b.measured {
		if err := b.start(ctx, p); err != nil {
			return err
		}
	}
	return b.cluster.Route(ctx, port, cluster.MetricsAPIs[0])
}

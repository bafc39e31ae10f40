// Package oracle checks Weir's decisions against the HorizontalPodAutoscaler controller of
// Kubernetes itself. It is a module of its own, so that Weir never depends on k8s.io/kubernetes.
// Its path lies under scaler/ so that it may import scaler/internal.
//
//	go test .                                  a quick share, as in CI
//	go test -v . -decisions 200000 -mutate     the full proof
package oracle

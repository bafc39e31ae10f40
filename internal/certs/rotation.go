package certs

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// The Secret's keys, beside tls.crt and tls.key.
const (
	bundleKey     = "ca.crt"
	nextCertKey   = "next.crt"
	nextKeyKey    = "next.key"
	previousCAKey = "previous-ca.crt"
)

// rotation is the content of the Secret. It moves in three steps, each after
// the one before has settled: trust the next pair, serve it, forget the old CA.
// So whichever pair a replica serves, every kube-apiserver trusts it.
type rotation struct {
	current, next *pair
	previousCA    []byte
}

// readRotation leaves out a pair that cannot be read, so that it is issued anew.
func readRotation(data map[string][]byte) rotation {
	current, _ := parsePair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
	next, _ := parsePair(data[nextCertKey], data[nextKeyKey])
	return rotation{current: current, next: next, previousCA: data[previousCAKey]}
}

func (r rotation) data() map[string][]byte {
	data := map[string][]byte{
		corev1.TLSCertKey: r.current.chain, corev1.TLSPrivateKeyKey: r.current.key, bundleKey: r.bundle(),
	}
	if r.next != nil {
		data[nextCertKey], data[nextKeyKey] = r.next.chain, r.next.key
	}
	if r.previousCA != nil {
		data[previousCAKey] = r.previousCA
	}
	return data
}

func (r rotation) bundle() []byte {
	bundle := append(append([]byte{}, r.previousCA...), r.current.ca...)
	if r.next != nil {
		bundle = append(bundle, r.next.ca...)
	}
	return bundle
}

// policy is what a rotation is to provide.
type policy struct {
	// hosts starts with the name that kube-apiserver verifies.
	hosts    []string
	lifetime time.Duration
}

// advance takes the next step, if one is due. serving is the pair in this
// replica's memory, and settled says that r has had time to reach everyone.
func (p policy) advance(r rotation, serving *pair, settled bool, now time.Time) (rotation, error) {
	if !r.next.usable(p.hosts[0], now) {
		r.next = nil
	}
	var err error
	switch usable := r.current.usable(p.hosts[0], now); {
	case !usable && r.next != nil:
		r = rotation{current: r.next}
	case !usable && serving.usable(p.hosts[0], now):
		// Someone emptied the Secret. They get a new key, by the usual steps.
		r = rotation{current: serving}
		r.next, err = issue(p.hosts, now, p.lifetime)
	case !usable:
		r = rotation{}
		r.current, err = issue(p.hosts, now, p.lifetime)
	case r.next != nil && settled:
		r = rotation{current: r.next, previousCA: r.current.ca}
	case r.previousCA != nil && settled:
		r.previousCA = nil
	case r.next == nil && r.current.due(now, p.lifetime):
		r.next, err = issue(p.hosts, now, p.lifetime)
	}
	return r, err
}

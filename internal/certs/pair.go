package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// backdate lets a client whose clock is behind accept a new certificate.
const backdate = time.Hour

// pair is a serving certificate with its key. Each has a CA of its own, whose
// key is thrown away, so nothing that Weir keeps can sign another certificate.
type pair struct {
	// chain is the certificate, then its CA.
	chain, key []byte
	ca         []byte
	leaf       *x509.Certificate
}

func issue(hosts []string, now time.Time, lifetime time.Duration) (*pair, error) {
	caKey, caErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	key, keyErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(caErr, keyErr); err != nil {
		return nil, fmt.Errorf("generating a key: %w", err)
	}
	ca := &x509.Certificate{
		Subject:   pkix.Name{CommonName: fmt.Sprintf("weir-ca@%d", now.UnixNano())},
		NotBefore: now.Add(-backdate), NotAfter: now.Add(lifetime),
		KeyUsage: x509.KeyUsageCertSign,
		// Strict verifiers want the leaf to name its CA's key.
		SubjectKeyId: []byte(rand.Text()),
		IsCA:         true, BasicConstraintsValid: true, MaxPathLenZero: true,
	}
	leaf := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "weir"},
		NotBefore: ca.NotBefore, NotAfter: ca.NotAfter,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    hosts,
	}
	caDER, caErr := x509.CreateCertificate(rand.Reader, ca, ca, caKey.Public(), caKey)
	leafDER, leafErr := x509.CreateCertificate(rand.Reader, leaf, ca, key.Public(), caKey)
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	if err := errors.Join(caErr, leafErr, keyErr); err != nil {
		return nil, fmt.Errorf("signing a certificate: %w", err)
	}
	return parsePair(append(encode(leafDER), encode(caDER)...), keyPEM)
}

func parsePair(chain, key []byte) (*pair, error) {
	parsed, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return nil, fmt.Errorf("reading a certificate: %w", err)
	}
	if len(parsed.Certificate) != 2 {
		return nil, errors.New("the certificate is not followed by its CA")
	}
	return &pair{chain: chain, key: key, ca: encode(parsed.Certificate[1]), leaf: parsed.Leaf}, nil
}

func encode(der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: der})
}

// usable reports whether a client that trusts the pair's CA would accept it for host.
func (p *pair) usable(host string, now time.Time) bool {
	if p == nil {
		return false
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(p.ca)
	_, err := p.leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host, CurrentTime: now})
	return err == nil
}

// due reports whether two thirds have passed of the pair's own lifetime, or
// of the one now asked for if that is shorter.
func (p *pair) due(now time.Time, lifetime time.Duration) bool {
	issued := p.leaf.NotBefore.Add(backdate)
	return now.Sub(issued) >= min(lifetime, p.leaf.NotAfter.Sub(issued))/3*2
}

package collect

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"strings"

	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
)

// Secret is the data of one Secret.
type Secret struct {
	Name string
	Data map[string][]byte
}

// Text returns a key that must be there, without the line ending that a
// Secret made from a file or from echo carries.
func (s Secret) Text(key string) (string, error) {
	text := strings.TrimRight(string(s.Data[key]), "\r\n")
	if text == "" {
		return "", Fail(InvalidSecret, fmt.Sprintf("Secret %s has no key %s", s.Name, key))
	}
	return text, nil
}

// Fingerprint is equal for two Secrets exactly when their data is, so that
// connections are shared only under equal credentials.
func (s Secret) Fingerprint() [sha256.Size]byte {
	// fmt prints a map in the order of its keys.
	return sha256.Sum256(fmt.Appendf(nil, "%q", s.Data))
}

// TLSConfig builds the client's side of TLS. It is nil if spec is.
func (s Source) TLSConfig(spec *v1alpha1.TLS) (*tls.Config, error) {
	if spec == nil {
		return nil, nil //nolint:nilnil // A nil configuration is how net/http and sarama spell "none".
	}
	config := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		ServerName:         spec.ServerName,
		InsecureSkipVerify: spec.InsecureSkipVerify, //nolint:gosec // The source's author asked for it.
	}
	if spec.SecretName == "" {
		return config, nil
	}
	data := s.Secrets[spec.SecretName].Data
	invalid := func(cause string) error {
		return Fail(InvalidSecret, fmt.Sprintf("Secret %s: %s", spec.SecretName, cause))
	}
	ca, cert, key := data["ca.crt"], data["tls.crt"], data["tls.key"]
	if len(ca)+len(cert)+len(key) == 0 {
		return nil, invalid("it has none of the keys ca.crt, tls.crt and tls.key")
	}
	if len(ca) > 0 {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(ca) {
			return nil, invalid("ca.crt holds no PEM certificate")
		}
	}
	if len(cert)+len(key) > 0 {
		pair, err := tls.X509KeyPair(cert, key)
		if err != nil {
			return nil, invalid("tls.crt and tls.key are not a PEM certificate and its unencrypted key")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

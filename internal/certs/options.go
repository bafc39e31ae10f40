package certs

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

const minLifetime = 10 * time.Second

// Options say where the certificate is kept and who must trust it.
type Options struct {
	// Secret is NAMESPACE/NAME. While it is empty, Weir issues nothing.
	Secret string
	// Service is Weir's own Service, in the Secret's namespace.
	Service string
	// APIServices have their caBundle kept current while they point at Service.
	APIServices []string
	Lifetime    time.Duration
}

// AddFlags registers the options with their defaults.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Secret, "cert-secret", "",
		"NAMESPACE/NAME of a Secret in which Weir issues and rotates the serving certificate that its replicas share. Off if empty.")
	flags.StringVar(&o.Service, "cert-service", "weir",
		"The Service, in the namespace of --cert-secret, that the certificate is issued for.")
	flags.StringSliceVar(&o.APIServices, "cert-api-services", nil,
		"APIServices whose caBundle Weir keeps current. One that points at another Service than --cert-service is left alone.")
	flags.DurationVar(&o.Lifetime, "cert-lifetime", 90*24*time.Hour,
		"How long a certificate in --cert-secret and its CA are valid. Both are replaced after two thirds of it.")
}

// Enabled reports whether Weir is to issue its certificate.
func (o *Options) Enabled() bool { return o.Secret != "" }

func (o *Options) parse() (namespace, name string, err error) {
	namespace, name, _ = strings.Cut(o.Secret, "/")
	if namespace == "" || name == "" || strings.Contains(name, "/") {
		return "", "", fmt.Errorf("--cert-secret must be NAMESPACE/NAME, not %q", o.Secret)
	}
	if o.Lifetime < minLifetime {
		return "", "", fmt.Errorf("--cert-lifetime must be at least %s, not %s", minLifetime, o.Lifetime)
	}
	return namespace, name, nil
}

// settle is the time that each step of a rotation is given to reach every
// replica and every kube-apiserver.
func (o *Options) settle() time.Duration { return min(o.Lifetime/8, time.Minute) }

// period is the time between looks at the Secret and the APIServices.
func (o *Options) period() time.Duration { return min(o.settle()/5, 5*time.Second) }

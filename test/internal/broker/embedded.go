package broker

import (
	"context"
	"errors"
	"net"
	"net/netip"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/weir-autoscaler/weir/test/internal/proxy"
)

// Embedded is franz-go's in-process Kafka, with each broker behind a proxy. It starts at once.
type Embedded struct {
	// Fake can intercept requests and move leaders and coordinators.
	Fake *kfake.Cluster
	// Proxies break single brokers, and count their connections.
	Proxies []*proxy.Proxy

	client *Client
}

// StartEmbedded runs that many brokers.
func StartEmbedded(brokers int, options ...kfake.Opt) (*Embedded, error) {
	e := new(Embedded)
	var err error
	e.Fake, err = kfake.NewCluster(append([]kfake.Opt{
		kfake.NumBrokers(brokers),
		kfake.ListenFn(e.listen),
		kfake.BrokerConfigs(map[string]string{"group.consumer.heartbeat.interval.ms": "500"}),
	}, options...)...)
	if err != nil {
		return nil, err
	}
	e.client, err = NewClient(e.Addresses())
	return e, err
}

// listen makes the broker advertise its proxy's address, so that all traffic passes there.
func (e *Embedded) listen(network, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), network, address)
	if err != nil {
		return nil, err
	}
	front, err := proxy.Start(listener.Addr().String())
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	e.Proxies = append(e.Proxies, front)
	return advertised{listener, net.TCPAddrFromAddrPort(netip.MustParseAddrPort(front.Address()))}, nil
}

type advertised struct {
	net.Listener
	address net.Addr
}

func (a advertised) Addr() net.Addr { return a.address }

func (e *Embedded) Addresses() []string { return e.Fake.ListenAddrs() }

func (e *Embedded) Client() *Client { return e.client }

func (e *Embedded) Kill() {
	for _, front := range e.Proxies {
		front.Refuse()
	}
}

func (e *Embedded) Pause() {
	for _, front := range e.Proxies {
		front.Hang()
	}
}

func (e *Embedded) Restart(context.Context) (err error) {
	for _, front := range e.Proxies {
		err = errors.Join(err, front.Forward())
	}
	return err
}

func (e *Embedded) Stop() {
	e.client.Close()
	e.Kill()
	e.Fake.Close()
}

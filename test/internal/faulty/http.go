// Package faulty has loopback backends that misbehave on demand.
package faulty

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"
)

// Marker is in every bad reply, so that a test can look for it where no reply belongs.
const Marker = "private-reply-text"

// Mode is how a backend answers.
type Mode int32

const (
	// Good is a right answer.
	Good Mode = iota
	// Throttled is a refusal, as SQS words it.
	Throttled
	// Garbage is a success that is not in the protocol.
	Garbage
	// Endless is the value 0, followed by slow padding for as long as the client reads.
	Endless
	// Huge is the value 0, followed by more padding than any limit allows.
	Huge
	// Closed ends each connection without an answer.
	Closed
)

// Protocol is what an HTTP backend speaks.
type Protocol struct {
	contentType string
	// reply has a verb for the value, and padding may follow it any number of times.
	reply, padding string
}

// The protocols. A Page has the gauge "work".
var (
	SQS = Protocol{"application/x-amz-json-1.0", `{"Attributes":{"ApproximateNumberOfMessages":"%d",
		"ApproximateNumberOfMessagesNotVisible":"0","ApproximateNumberOfMessagesDelayed":"0"}}`, " "}
	Prometheus = Protocol{"application/json", `{"status":"success","data":{"resultType":"scalar","result":[0,"%d"]}}`, " "}
	Page       = Protocol{"text/plain; version=0.0.4", "work %d\n", "# " + Marker + "\n"}
)

const (
	chunkSize = 64 << 10
	hugeSize  = 256 << 20
)

// HTTP serves one number, at every path.
type HTTP struct {
	*httptest.Server
	// Value is what a good reply says.
	Value atomic.Int64
	// Calls counts requests.
	Calls atomic.Int64

	protocol Protocol
	mode     atomic.Int32
}

// StartHTTP runs a backend that gives good replies.
func StartHTTP(protocol Protocol) *HTTP {
	h := &HTTP{protocol: protocol}
	h.Server = httptest.NewServer(h)
	return h
}

// Set changes how it answers from now on.
func (h *HTTP) Set(mode Mode) { h.mode.Store(int32(mode)) }

// Port is where it listens on 127.0.0.1.
func (h *HTTP) Port() int { return h.Listener.Addr().(*net.TCPAddr).Port }

// Stop ends the backend, and with it any endless reply.
func (h *HTTP) Stop() {
	h.Set(Closed)
	h.CloseClientConnections()
	h.Close()
}

func (h *HTTP) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	h.Calls.Add(1)
	w.Header().Set("Content-Type", h.protocol.contentType)
	switch mode := Mode(h.mode.Load()); mode {
	case Good:
		fmt.Fprintf(w, h.protocol.reply, h.Value.Load())
	case Throttled:
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, `{"__type":"com.amazonaws.sqs#RequestThrottled","message":%q}`, Marker)
	case Garbage:
		fmt.Fprintf(w, "<html>\x00\xff%[1]s\nwork{%[1]s 0\n", Marker)
	case Endless, Huge:
		fmt.Fprintf(w, h.protocol.reply, 0)
		pad(w, h.protocol.padding, mode)
	case Closed:
		panic(http.ErrAbortHandler)
	}
}

// pad writes until the client hangs up, or a Huge reply is complete.
func pad(w io.Writer, padding string, mode Mode) {
	chunk := []byte(strings.Repeat(padding, chunkSize/len(padding)))
	for sent := 0; mode == Endless || sent < hugeSize; sent += len(chunk) {
		if _, err := w.Write(chunk); err != nil {
			return
		}
		if mode == Endless {
			time.Sleep(100 * time.Millisecond)
		}
	}
}

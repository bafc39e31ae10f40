package collecttest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// Serve runs a server until the test ends.
func Serve(tb testing.TB, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server
}

// Reply is a handler with one answer.
func Reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Endless is a handler that follows start with padding until the client hangs up.
func Endless(start, padding string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		chunk := strings.Repeat(padding, 32<<10/len(padding))
		for _, err := io.WriteString(w, start); err == nil; {
			_, err = io.WriteString(w, chunk)
		}
	}
}

// Hang is a handler that never answers.
func Hang(_ http.ResponseWriter, r *http.Request) {
	// A server notices a closed connection only once it has read the body.
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// OwnAWS replaces the machine's AWS settings: Weir's own access key is OWN,
// and its endpoint for every service is the one given.
func OwnAWS(t *testing.T, endpoint string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "OWN", "AWS_SECRET_ACCESS_KEY": "own-secret",
	} {
		t.Setenv(name, value)
	}
}

// Signer returns the access key and the region of a request to AWS.
func Signer(r *http.Request) (key, region string) {
	_, scope, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	if parts := strings.Split(scope, "/"); len(parts) > 2 {
		return parts[0], parts[2]
	}
	return "", ""
}

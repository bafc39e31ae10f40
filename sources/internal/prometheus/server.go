package prometheus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
	"github.com/weir-autoscaler/weir/sources/internal/fetch"
)

var (
	errTooManySeries = collect.Fail(collect.LimitExceeded, fmt.Sprintf("the query gives more than the limit of %d series: aggregate it", maxSeries))
	errNotAResult    = collect.Fail(collect.BadResponse, "its reply is not an instant vector or a scalar")
)

// server is one query API.
type server struct {
	name   string
	client api.Client
}

// answer is the series of a result. A scalar is one series with no labels.
type answer struct {
	vector model.Vector
	// partial says that the server could not reach some of its data.
	partial bool
}

func (s *server) ask(ctx context.Context, query string) (answer, error) {
	call := &exchange{Client: s.client}
	// With no time given the server uses its own clock, which its samples follow.
	value, warnings, _, err := promv1.NewAPI(call).Query(ctx, query, time.Time{})
	if refusal, ok := errors.AsType[*promv1.Error](err); ok {
		err = explain(call.status, refusal, query)
	}
	if err != nil {
		return answer{}, fetch.Failed(s.name, err)
	}
	vector, err := vectorOf(value)
	if _, isVector := value.(model.Vector); err == nil && isVector && call.values < len(vector) {
		// The library reads a series with no value as 0.
		err = errNotAResult
	}
	if err != nil {
		return answer{}, fetch.Failed(s.name, err)
	}
	// The engine's remarks on a query start with "PromQL". Other warnings come from storage.
	partial := slices.ContainsFunc(warnings, func(warning string) bool { return !strings.HasPrefix(warning, "PromQL ") })
	return answer{vector: vector, partial: partial}, nil
}

func vectorOf(value model.Value) (model.Vector, error) {
	switch value := value.(type) {
	case *model.Scalar:
		return model.Vector{{Value: value.Value}}, nil
	case model.Matrix:
		return nil, collect.Fail(collect.InvalidSpec, "the query gives a range vector: wrap it in a function such as rate or avg_over_time")
	case model.Vector:
		switch {
		case len(value) > maxSeries:
			return nil, errTooManySeries
		case slices.Contains(value, nil):
			return nil, errNotAResult
		case slices.ContainsFunc(value, func(s *model.Sample) bool { return s.Histogram != nil }):
			return nil, collect.Fail(collect.InvalidSpec, "the query gives histograms: wrap it in histogram_count or histogram_quantile")
		}
		return value, nil
	}
	return nil, errNotAResult
}

// exchange sees one query's reply before the library decodes it.
type exchange struct {
	api.Client
	status, values int
}

func (e *exchange) Do(ctx context.Context, request *http.Request) (*http.Response, []byte, error) {
	response, body, err := e.Client.Do(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	e.status, e.values = response.StatusCode, bytes.Count(body, []byte(`"value"`))
	// A series is two objects. Many tiny ones would take far more memory decoded than the reply does.
	if bytes.Count(body, []byte("{")) > 8*maxSeries {
		return nil, nil, errTooManySeries
	}
	return response, body, nil
}

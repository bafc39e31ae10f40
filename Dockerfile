ARG GO_IMAGE=golang:1.26

# Go cross-compiles, so no platform needs emulation.
FROM --platform=$BUILDPLATFORM ${GO_IMAGE} AS build
WORKDIR /src
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath -o /weir \
    -ldflags "-s -w -X github.com/weir-autoscaler/weir/internal/version.Version=$VERSION" ./cmd/weir

FROM scratch
ARG VERSION=dev
LABEL org.opencontainers.image.title=weir \
      org.opencontainers.image.version=$VERSION \
      org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /weir /src/LICENSE /
USER 65532:65532
ENTRYPOINT ["/weir"]

package faulty

import (
	"context"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"net"
)

// StartKafka runs a server that frames its replies as a broker does, and fills them with nonsense.
// mode is Garbage, Endless or Huge.
func StartKafka(ctx context.Context, mode Mode) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() {
		for seed := byte(0); ; seed++ {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go answerKafka(conn, mode, rand.NewChaCha8([32]byte{seed}))
		}
	}()
	return listener, nil
}

func answerKafka(conn net.Conn, mode Mode, noise io.Reader) {
	defer conn.Close()
	const headerSize, idSize = 8, 4
	size := map[Mode]uint32{Garbage: 200, Endless: 8 << 20, Huge: math.MaxInt32}[mode]
	for {
		var request struct{ Size, KeyAndVersion, ID uint32 }
		if binary.Read(conn, binary.BigEndian, &request) != nil {
			return
		}
		// A failure below shows at the next read.
		_, _ = io.CopyN(io.Discard, conn, int64(request.Size)-headerSize)
		_ = binary.Write(conn, binary.BigEndian, []uint32{size, request.ID})
		if mode != Garbage {
			pad(conn, Marker, mode)
			return
		}
		_, _ = io.CopyN(conn, noise, int64(size)-idSize)
	}
}

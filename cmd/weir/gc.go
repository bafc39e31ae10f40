package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Nearly all of a large heap is long-lived, so Go's default of letting it double
// costs much memory and saves little CPU. A small heap keeps some room, or a
// stream of reads would spend its time collecting.
const (
	leastGCPercent = 40
	leastGCRoom    = 16 << 20
)

// paceGC keeps the garbage collector's target in step with the heap, unless GOGC sets it.
func paceGC() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for range time.Tick(time.Second) {
		metrics.Read(live)
		size := max(live[0].Value.Uint64(), leastGCRoom/2)
		debug.SetGCPercent(int(max(leastGCPercent, 100*leastGCRoom/size)))
	}
}

package controller

import (
	"context"
	"time"
)

const (
	leadershipCheck = 50 * time.Millisecond
	// longestPause is the longest gap between two checks in which no other replica can have led.
	longestPause = 5 * time.Second
)

// followLeadership starts a term whenever this replica may write, and ends it when it may not.
func (c *Controller) followLeadership(ctx context.Context) {
	ticker := time.NewTicker(leadershipCheck)
	defer ticker.Stop()
	for leading, checked := false, time.Now(); ; {
		may := c.config.MayWrite()
		if leading && (!may || time.Since(checked) > longestPause) {
			leading = c.setLeading(false)
		}
		if may && !leading {
			leading = c.setLeading(true)
		}
		checked = time.Now()
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func (c *Controller) setLeading(leading bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.leading = leading
	for _, a := range c.autoscalers {
		a.forget()
		c.wake(a)
	}
	if leading {
		c.config.Log.Info("Taking over", "autoscalers", len(c.autoscalers))
	} else {
		c.config.Log.Info("Standing by")
	}
	return leading
}

// wake asks for an evaluation. A standby decides nothing: like a restarted HPA it starts every
// window afresh when it takes over, which is safe whatever the last leader saw.
func (c *Controller) wake(a *autoscaler) {
	if c.leading {
		c.evaluations.Add(a)
	}
}

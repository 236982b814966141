package collect

// UseClock has the layer's requests go by a clock.
func (a *ArcGIS) UseClock(clock Clock) { a.caller.now, a.caller.sleep = clock.Now, clock.Sleep }

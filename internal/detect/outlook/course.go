package outlook

import "math"

// The parts of a day's level, as logarithms. The last are the coefficients of what is known of the day.
const (
	level   = iota // stays
	slope          // is added to the level each day
	spell          // fades within days
	own            // is of one day alone
	follow         // of the city's level
	byTerms        // and one for each of the weather's terms
	parts   = byTerms + termCount
)

type vector = [parts]float64

// courseDay is what a course learns from.
type courseDay struct {
	count, usual float64
	// share is the part of a whole day's usual count that these are of.
	share float64
	// city is the logarithm of the city's level.
	city float64
	conditions
}

func (d *courseDay) loadings() vector {
	h := vector{level: 1, spell: 1, own: 1, follow: d.city}
	copy(h[byTerms:], d.terms[:])
	return h
}

// course follows a level from day to day. It is a dynamic generalised linear model (West, Harrison and Migon, 1985).
type course struct {
	mean       vector
	covariance [parts]vector
	// scatter is the standard deviation of a day's own part and growth that of the slope. clump is the excess variance of people who come in groups.
	scatter, growth, clump float64
	p                      *CourseParams
	// Each past day has the logarithm of the level that was foreseen for it, that which it had without its own part, and with it.
	foreseen, lasting, realised []float64
	logLikelihood               float64
}

// scatters are tried in turn, from that of a large city's total to that of a hall.
var scatters = [...]float64{0.015, 0.03, 0.06, 0.12, 0.25, 0.5, 1}

// fitCourse returns the likeliest course of some days, from a belief about the coefficients.
func fitCourse(days []courseDay, means, deviations vector, clump float64, p *CourseParams) (best course) {
	const levelDoubt = 0.5
	deviations[level] = levelDoubt
	run := func(scatter float64) course {
		c := course{mean: means, growth: deviations[slope], scatter: scatter, clump: clump, p: p}
		for i, deviation := range deviations {
			c.covariance[i][i] = deviation * deviation
		}
		for i := range days {
			c.turn()
			c.see(&days[i])
		}
		return c
	}
	for i, scatter := range scatters {
		if c := run(scatter); i == 0 || c.logLikelihood > best.logLikelihood {
			best = c
		}
	}
	prefer := func(change func(*vector), odds float64) {
		before := deviations
		change(&deviations)
		if deviations == before {
			return
		}
		if c := run(best.scatter); c.logLikelihood+math.Log(odds) > best.logLikelihood {
			best = c
		} else {
			deviations = before
		}
	}
	prefer(func(v *vector) { v[slope] *= p.Boom }, 1/p.Boom)
	prefer(func(v *vector) { clear(v[byTerms:]) }, 1) // weather that does not earn its terms has none
	return best
}

// turn moves on to the next day.
func (c *course) turn() {
	advance := func(v *vector) {
		v[level], v[slope], v[spell], v[own] = v[level]+v[slope], c.p.Damping*v[slope], c.p.Persistence*v[spell], 0
	}
	advance(&c.mean)
	for i := range c.covariance {
		advance(&c.covariance[i])
	}
	v := &c.covariance
	for j := range parts {
		v[level][j], v[slope][j], v[spell][j], v[own][j] = v[level][j]+v[slope][j], c.p.Damping*v[slope][j], c.p.Persistence*v[spell][j], 0
	}
	v[level][level] += square(c.p.Drift * c.scatter)
	v[slope][slope] += square(c.growth) * (1 - square(c.p.Damping))
	v[spell][spell] += square(c.p.Spell * c.scatter)
	v[own][own] = square(c.scatter)
}

func square(x float64) float64 { return x * x }

func dot(a, b *vector) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// predict returns the logarithm of a day's level, its variance, and its covariance with each part.
func (c *course) predict(h *vector) (mean, variance float64, with vector) {
	for i := range with {
		with[i] = dot(&c.covariance[i], h)
	}
	return dot(&c.mean, h), dot(&with, h), with
}

// see learns from a day.
func (c *course) see(d *courseDay) {
	h := d.loadings()
	c.foreseen = append(c.foreseen, dot(&c.mean, &h))
	if d.usual > 0 {
		c.covariance[own][own] += c.unknownWeather(d)
		c.update(d, &h)
	}
	realised := dot(&c.mean, &h)
	c.lasting, c.realised = append(c.lasting, realised-c.mean[own]), append(c.realised, realised)
}

// unknownWeather returns the variance that a day has for want of its weather.
func (c *course) unknownWeather(d *courseDay) (variance float64) {
	for term, spread := range d.unknown {
		variance += square(c.mean[byTerms+term]) * spread
	}
	return variance
}

func (c *course) update(d *courseDay, h *vector) {
	const freedom = 4 // of the Student's t by which courses are compared
	mean, variance, with := c.predict(h)
	due := d.usual * math.Exp(mean)
	off, noise := d.count/due-1, (1+c.clump)/due+square(c.scatter)*(1/d.share-1)
	c.logLikelihood -= math.Log(variance+noise)/2 + math.Log(due) + (freedom+1)/2.0*math.Log1p(square(off)/(variance+noise)/freedom)
	// One person more than a fraction of one is many deviations, and no outlier.
	if beyond := square(max(0, math.Abs(off)-1/due)/c.p.Outlier) - variance - noise; beyond > 0 {
		for part, share := range (vector{spell: c.p.Lasting, own: 1 - c.p.Lasting}) {
			with[part], c.covariance[part][part] = with[part]+share*beyond, c.covariance[part][part]+share*beyond
		}
		variance += beyond
	}
	gain := variance / (variance + noise)
	moved := math.Log1p(gain * off) // as a gamma belief would, which keeps the mean true
	for i := range with {
		c.mean[i] += with[i] / variance * moved
		for j := range with {
			c.covariance[i][j] -= with[i] * with[j] / variance * gain
		}
	}
}

package live

import (
	"cmp"
	"time"

	"github.com/throng/throng/internal/locale/clock"
)

// learningTime is what a detector must have seen by a midnight to judge the next day, with some hours to spare.
const learningTime = 32 * time.Hour

// noteLearning keeps the watermark from which a region has had posts and been unable to judge.
func (p *progress) noteLearning() {
	if p.Judging || p.Tally.Posts == 0 {
		p.LearningSince = time.Time{}
	} else if p.LearningSince.IsZero() {
		p.LearningSince = p.JudgedUntil
	}
}

// watchingBy returns the midnight by which a learning region should have learned enough, or the zero time if that cannot be told.
func (p progress) watchingBy(zone *time.Location) time.Time {
	if p.JudgedUntil.IsZero() {
		return time.Time{}
	}
	local := clock.New(zone)
	last := max(cmp.Or(p.LearningSince, p.JudgedUntil).Add(learningTime).Unix()-1, p.JudgedUntil.Unix())
	return local.Time(local.Midnight(local.Date(last) + 1))
}

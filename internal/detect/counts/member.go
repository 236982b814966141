package counts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/locale/clock"
)

// member is a station on a roster.
type member struct {
	// usual is its mean count in each step of the week. It is nil if it was not heard in the roster's days.
	usual []float32
	// rows is how many it nearly always has in a slot, or else 1.
	rows uint32
	// newUntil is when it will have been there for a week, if it came later than the rest.
	newUntil clock.Slot
	lacks    []Lack
	// silence has the lacks of its present silence while that may be chance, and due their sum.
	silence []Lack
	due     float64
}

// exactly rounds an amount to whole parts, which add up the same in any order.
func exactly(amount float64) float32 {
	const parts = 64
	return float32(math.Round(amount*parts) / parts)
}

// learn finds its usual week.
func (m *member) learn(r *Roster, s *Station, heard []moment) {
	rows, counts := s.Rows.Read(nil, r.days), s.Counts.Read(nil, r.days)
	if len(rows) == 0 {
		return
	}
	m.rows, m.newUntil = usualRows(rows, r.params.Steady), clock.Always.From
	first, last := rows[0].Slot, rows[len(rows)-1].Slot
	if first > r.days.From+clock.SlotsPerDay {
		m.newUntil = first + clock.SlotsPerWeek
	}
	at, _ := slices.BinarySearchFunc(heard, first, func(m moment, slot clock.Slot) int { return int(m.slot - slot) })
	sums, times := make([]float64, len(r.cityUsual)), make([]float64, len(r.cityUsual))
	today, zeros := int32(math.MinInt32), r.history.Stations.Zeros
	for _, now := range heard[at:] {
		if now.slot > last {
			break
		}
		// Where zeros are left out, a missing row is one, unless the whole day is missing.
		if now.day != today && int32(clock.FloorDiv(int64(r.wall.At(rows[0].Slot)), clock.SlotsPerDay)) == now.day {
			today = now.day
		}
		said, count := take(&rows, now.slot), take(&counts, now.slot)
		if said >= m.rows || said == 0 && !zeros && now.day == today {
			sums[now.phase], times[now.phase] = sums[now.phase]+float64(count), times[now.phase]+1
		}
	}
	m.usual = usualWeek(sums, times, last-first < clock.SlotsPerWeek)
}

// take returns the count of a slot from the front of some entries, or 0.
func take(entries *[]Entry, slot clock.Slot) (count uint32) {
	if len(*entries) > 0 && (*entries)[0].Slot == slot {
		count, *entries = (*entries)[0].Count, (*entries)[1:]
	}
	return count
}

// usualRows returns the number of rows that a share of the slots have, if there is one, by Boyer and Moore's vote.
func usualRows(rows []Entry, share float64) (leader uint32) {
	lead, own := 0, 0
	for _, e := range rows {
		if lead == 0 {
			leader = e.Count
		}
		if e.Count == leader {
			lead += 2
		}
		lead--
	}
	for _, e := range rows {
		if e.Count == leader {
			own++
		}
	}
	if float64(own) < share*float64(len(rows)) {
		return 1
	}
	return leader
}

// usualWeek returns the mean of each step. In a station's first week, those that it has yet to see take after the same time on its other days, or else after all.
func usualWeek(sums, times []float64, young bool) []float32 {
	const week = 7
	usual, perDay := make([]float32, len(sums)), len(sums)/week
	for phase := range usual {
		sum, n := sums[phase], times[phase]
		for other := phase % perDay; other < len(sums) && young && times[phase] == 0; other += perDay {
			sum, n = sum+sums[other], n+times[other]
		}
		if young && n == 0 {
			sum, n = floats.Sum(sums), floats.Sum(times)
		}
		usual[phase] = exactly(sum / max(n, 1))
	}
	return usual
}

// answer notes what it lacks at some moments, from its rows in them.
func (m *member) answer(r *Roster, s *Station, heard []moment, rows []Entry) {
	if heard[0].slot >= r.days.To { // what has been learned from stays as it was
		m.silence = slices.DeleteFunc(m.silence, func(lack Lack) bool { return lack.Slot < r.days.To })
	}
	for _, now := range heard {
		var usual float64
		if m.usual != nil {
			usual = float64(m.usual[now.phase])
		}
		said := take(&rows, now.slot)
		lack := usual * (1 - float64(said)/float64(max(m.rows, said, 1)))
		if said > 0 {
			m.silence, m.due = m.silence[:0], 0
		}
		if said > 0 && now.slot >= r.days.To && now.slot < m.newUntil { // nothing says what is usual there, so it stands for itself
			lack = usual - s.Counts.Sum(now.slot.Span())
		}
		if lack == 0 {
			continue
		}
		m.silence, m.due = append(m.silence, Lack{now.slot, exactly(lack)}), m.due+lack
		if said > 0 || r.history.Stations.Zeros || m.due >= r.params.Due {
			m.lacks, m.silence = append(m.lacks, m.silence...), m.silence[:0]
		}
		if said > 0 {
			m.due = 0
		}
	}
}

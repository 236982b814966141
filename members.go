package throng

import (
	"errors"
	"iter"
)

// Members returns the rows behind some events of a detection on the data, as they were read, after
// a first column with the event's id. The data must have been read with [LoadRows].
func (d *Data) Members(events []Event) (header []string, rows iter.Seq[[]string], err error) {
	if d.reading == nil {
		return nil, nil, errors.New("the data was not read with LoadRows, so its rows are not at hand")
	}
	header, cells := d.reading.Original()
	return append([]string{"event"}, header...), func(yield func([]string) bool) {
		for _, e := range events {
			for _, row := range e.Rows {
				if !yield(append([]string{e.ID}, cells(row)...)) {
					return
				}
			}
		}
	}, nil
}

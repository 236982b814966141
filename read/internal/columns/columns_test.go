package columns

import (
	"slices"
	"strings"
	"testing"
)

// sampleOf takes rows parted by '|' and cells by ','.
func sampleOf(text string) Sample {
	rows := strings.Split(text, "|")
	return Sample{Names: strings.Split(rows[0], ","), Values: func(column int) (values [][]byte) {
		for _, row := range rows[1:] {
			values = append(values, []byte(strings.Split(row, ",")[column]))
		}
		return values
	}}
}

// outcome gives the columns of some fields, with "utc" and a '?' for each question.
func outcome(text string, choices Choices, from, to Field) string {
	plan, err := Find(sampleOf(text), &choices)
	if err != nil {
		return err.Error()
	}
	var names []string
	for f := from; f < to; f++ {
		names = append(names, plan.Chosen[f.String()])
	}
	if plan.InUTC {
		names = append(names, "utc")
	}
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), "+") + strings.Repeat("?", len(plan.Questions))
}

func TestTheTimeIsThatOfTheHappening(t *testing.T) {
	const day, then, later = "2023-05-13", "2023-05-13 09:00", "2023-05-20 02:00"
	for _, c := range []struct{ header, row, want string }{
		{"created_at,time_observed_at,observed_on", later + "," + then + "," + day, "time_observed_at"},
		{"created_at,observed_on", later + "," + day, "observed_on"},
		{"created_at,date", then + "," + day, "created_at"},
		{"Timestamp,Incident Date,Incident Time", later + "," + day + ",09:00", "Incident Date+Incident Time"},
		{"Date Rptd,DATE OCC,TIME OCC", "2023-05-20," + day + ",930", "DATE OCC+TIME OCC"},
		{"REPORT_DATE,REPORT_HOUR,OCC_DATE,OCC_HOUR", "2023-05-20,2," + day + ",9", "OCC_DATE+OCC_HOUR"},
		{"CMPLNT_FR_DT,CMPLNT_FR_TM,CMPLNT_TO_DT,CMPLNT_TO_TM,RPT_DT", day + ",09:00," + day + ",10:00,2023-05-20", "CMPLNT_FR_DT+CMPLNT_FR_TM"},
		{"Call Date,Received DtTm", day + "," + then, "Received DtTm"},
		{"REPORT_DAT,START_DATE,END_DATE", later + "," + then + "," + later, "START_DATE"},
		{"Created Date,Closed Date,Due Date", then + "," + later + "," + later, "Created Date"},
		{"created_at,visit_time", later + "," + then, "visit_time?"},
		{"sent_at,seen_at", later + "," + then, "sent_at?"},
		{"date,hour,pickup_datetime", day + ",9," + then, "pickup_datetime"},
		{"year,month,day,hour,minute,second", "2023,5,13,9,0,0", "year+month+day+hour+minute+second"},
		{"Year,Month,Day of Week,Day,Time,created_at", "2023,May,6,13,09:00," + later, "Year+Month+Day+Time"},
		{"date,hour,minute", day + ",9,5", "date+hour+minute"},
		{"date_local,date_utc", then + "," + then, "date_utc+utc"},
		{"Time (GMT)", then, "Time (GMT)+utc"},
		{"created_at.$date,user.created_at.$date", then + "," + later, "created_at.$date"},
	} {
		if got := outcome("lat,lon,"+c.header+"|1.5,2.5,"+c.row, Choices{}, Time, Lat); got != c.want {
			t.Errorf("%s: got %s, want %s", c.header, got, c.want)
		}
	}
}

func TestOptionalColumns(t *testing.T) {
	for _, c := range []struct{ header, row, want string }{
		{"_id,_source.user.id,_source.text,_source.place.id", "1,2,a,3", "_id+_source.user.id+_source.text"},
		{"meta.author.id,content.body,content.tags,place.tags", "1,a,b,c", "meta.author.id+content.body+content.tags"},
		{"retweeted_status.user.id,retweeted_status.text,user.location.id", "1,a,2", ""},
		{"station,trips", "a,7", "station+trips"},
		{"user,likes,count", "a,7,2", "user"},
	} {
		if got := outcome("time,lat,lon,"+c.header+"|2023-05-13 09:00,1.5,2.5,"+c.row, Choices{}, Box, Fields); got != c.want {
			t.Errorf("%s: got %s, want %s", c.header, got, c.want)
		}
	}
	if got := outcome("time,lat,lon,total|2023-05-13 09:01:07,1.5,2.5,12", Choices{}, Box, Fields); got != "" {
		t.Errorf("a fare was taken for a count: %s", got)
	}
}

func TestATripIsReadAtOneEnd(t *testing.T) {
	const trips = "dropoff_time,pickup_time,dropoff_lat,dropoff_lon,pickup_lat,pickup_lon|2023-05-13 09:10,2023-05-13 09:00,1.5,2.5,3.5,4.5"
	for choice, want := range map[string]string{"": "pickup_time+pickup_lat+pickup_lon", "dropoff_time": "dropoff_time+dropoff_lat+dropoff_lon"} {
		if got := outcome(trips, Choices{Named: [Fields]string{Time: choice}}, Time, Box); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		where []Condition
		cell  string
		keeps bool
	}{
		{[]Condition{{"tags", "Fire", false}}, "ems;fire", true},
		{[]Condition{{"tags", "fire", true}}, "ems;fire", false},
		{[]Condition{{"tags", "fire", false}}, "firework", false},
		{[]Condition{{"town", "a", true}, {"town", "b", true}}, "b", false},
		{[]Condition{{"town", "a", false}, {"town", "b", false}}, "b", true},
	} {
		plan, err := Find(sampleOf("time,lat,lon,hashtags,town|2023-05-13 09:00,1,2,a,b"), &Choices{Where: c.where})
		if err != nil || plan.Where[0].Keeps([]byte(c.cell)) != c.keeps {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

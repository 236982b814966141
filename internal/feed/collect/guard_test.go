package collect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// loopbackNames is a name service in this process, for which every name is 127.0.0.1.
var loopbackNames = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	go func() {
		defer server.Close()
		var size [2]byte
		_, _ = io.ReadFull(server, size[:])
		asked := make([]byte, int(size[0])<<8|int(size[1]))
		_, _ = io.ReadFull(server, asked)
		var m dnsmessage.Message
		if m.Unpack(asked) != nil {
			return
		}
		m.Response, m.Authoritative, m.Additionals = true, true, nil
		if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
			m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}}}}
		}
		packed, _ := m.Pack()
		_, _ = server.Write(append([]byte{byte(len(packed) >> 8), byte(len(packed))}, packed...))
	}()
	return client, nil
}}

func TestANameCannotLeadAFeedToAPrivateAddress(t *testing.T) {
	inner := newStandIn(t, noon, answer(http.StatusOK, "time,lat,lon\n"))
	hidden := strings.Replace(inner.URL, "127.0.0.1", "files.example", 1)
	listing := fmt.Sprintf(`{"data": {"feeds": [{"name": "station_information", "url": %q}, {"name": "station_status", "url": %[1]q}]}}`, hidden)
	redirecting, lister := newStandIn(t, noon, answer(http.StatusFound, "", "Location", hidden)), newStandIn(t, noon, answer(http.StatusOK, listing))
	innerAsProxy, _ := url.Parse(inner.URL)
	for _, proxy := range []*url.URL{nil, innerAsProxy} {
		file, _ := NewDownload(DownloadOptions{URL: redirecting.URL})
		bikes, _ := NewGBFS(lister.URL)
		for _, tr := range []struct {
			*trial
			*caller
		}{{newTrial(t, redirecting, file, file.caller), file.caller}, {newTrial(t, lister, bikes, bikes.caller), bikes.caller}} {
			named, _ := url.Parse(tr.service.URL)
			if tr.client.Transport.(*guard).named != named.Host {
				t.Fatal("the guard is for another host")
			}
			g := newGuard(named, loopbackNames)
			g.open.Proxy = func(r *http.Request) (*url.URL, error) {
				return map[bool]*url.URL{true: proxy}[r.URL.Host != named.Host], nil
			}
			g.open.DialContext, tr.client.Transport = (&net.Dialer{Resolver: loopbackNames}).DialContext, g
			if err := tr.run(); !errors.Is(err, errPrivate) || len(inner.requests) > 0 {
				t.Errorf("%s with the proxy %v: %v, after %d requests", tr.feed.Query(), proxy, err, len(inner.requests))
			}
		}
	}
}

// No request is made here.
func TestWhichAddressesArePublic(t *testing.T) {
	for address, want := range map[string]bool{
		"203.0.113.7": true, "2001:db8::7": true, "64:ff9b::203.0.113.7": true,
		"127.0.0.2": false, "0.0.0.0": false, "0.1.2.3": false, "10.1.2.3": false, "172.20.0.1": false, "192.168.1.1": false, "169.254.1.1": false, "100.64.0.1": false,
		"::1": false, "::": false, "fd12::1": false, "fe80::1%eth0": false, "fec0::1%eth0": false, "::ffff:100.64.0.1": false, "64:ff9b::10.1.2.3": false, "2002:a01:203::": false,
	} {
		if got := isPublic(netip.MustParseAddr(address)); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

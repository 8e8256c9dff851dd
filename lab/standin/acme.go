package main

import (
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
)

// newACME returns an in-process Pebble and its root certificate. Pebble accepts
// every challenge; the right to a name is checked in serveSetDNS instead.
func newACME() (http.Handler, []byte) {
	os.Setenv("PEBBLE_VA_ALWAYS_VALID", "1")
	os.Setenv("PEBBLE_VA_NOSLEEP", "1")
	os.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	os.Setenv("PEBBLE_AUTHZREUSE", "0")
	l := log.New(os.Stderr, "pebble ", log.LstdFlags)
	store := db.NewMemoryStore()
	issuer := ca.New(l, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: 90 * 24 * 3600}})
	front := wfe.New(l, store, va.New(l, 0, 0, false, "", store), issuer, []string{"lab"}, false, false, 0, 0)
	h := front.Handler()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// tailscaled polls the Location of the finalize reply, which Pebble omits.
		if id, ok := strings.CutPrefix(r.URL.Path, "/finalize-order/"); ok {
			w.Header().Set("Location", "https://"+r.Host+"/my-order/"+id)
		}
		h.ServeHTTP(w, r)
	}), issuer.GetRootCert(0).PEM()
}

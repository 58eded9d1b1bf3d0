package web

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// policy lets a page run its own scripts and talk to its own server, and nothing
// else. Trusted types make it an error to turn any text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

const (
	linkPrefix     = "/link/"
	signatureBytes = 18
)

// visitor is the expert whose link a request came by, or empty for the facilitator.
type visitor string

func (v visitor) facilitates() bool { return v == "" }

type visitorKey struct{}

func visitorOf(r *http.Request) visitor { return r.Context().Value(visitorKey{}).(visitor) }

// ServeHTTP decides who is asking, and refuses anyone else.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	if fromAnotherSite(r) {
		http.Error(w, "Requests from other sites are refused.", http.StatusForbidden)
		return
	}
	var who visitor
	var routes http.Handler = s.routes
	if s.key == nil && !isLoopback(r.Host) {
		// A foreign name that resolves to this machine would make another site's page look like ours.
		http.Error(w, "This server answers only to localhost. Start it with --listen or --links to share it.", http.StatusForbidden)
		return
	} else if s.key != nil {
		token, _, inFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, linkPrefix), "/")
		var valid bool
		if who, valid = s.verify(token); !valid || !s.admits(who) {
			http.Error(w, "This link is not valid. Ask the facilitator for yours.", http.StatusForbidden)
			return
		} else if !inFolder {
			http.Redirect(w, r, s.link(who), http.StatusSeeOther)
			return
		}
		routes = http.StripPrefix(linkPrefix+token, routes)
	}
	ctx, cancel := context.WithTimeout(context.WithValue(r.Context(), visitorKey{}, who), maxWorkTime)
	defer cancel()
	http.MaxBytesHandler(routes, maxBodyBytes).ServeHTTP(w, r.WithContext(ctx))
}

// fromAnotherSite is true of all that another site can make a browser send, except following a link to a page.
func fromAnotherSite(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document" && !strings.Contains(r.URL.Path, "/api/")
	return site != "" && site != "same-origin" && site != "none" && !followsLink
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

func facilitatorOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !visitorOf(r).facilitates() {
			http.Error(w, "This needs the facilitator's link.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// token is a signature of the visitor's name, then the name. It needs no list
// of links, so the key alone keeps them valid when the server starts again.
func (s *Server) token(who visitor) string {
	signer := hmac.New(sha256.New, s.key)
	signer.Write([]byte(who))
	return base64.RawURLEncoding.EncodeToString(append(signer.Sum(nil)[:signatureBytes], who...))
}

func (s *Server) verify(token string) (who visitor, valid bool) {
	decoded, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(decoded) < signatureBytes {
		return "", false
	}
	who = visitor(decoded[signatureBytes:])
	return who, hmac.Equal([]byte(token), []byte(s.token(who)))
}

// link returns the path at which a visitor starts.
func (s *Server) link(who visitor) string {
	switch {
	case s.key != nil:
		return linkPrefix + s.token(who) + "/"
	case who.facilitates():
		return "/"
	}
	return "/interview?" + url.Values{"expert": {string(who)}}.Encode()
}

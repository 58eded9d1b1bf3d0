// Package hugepages asks Linux for huge pages under the start of the heap. They
// are mostly granted only on request, and cost a tenth as much to touch first,
// which is much of a short run. Import it for its effect, from package main only.
//
// It imports next to nothing, so that it is initialised before the libraries that
// allocate. On other systems, and with the tag purego, it does nothing.
package hugepages

package dev.jfathom.hotspot.layout;

/** The VM's list of class loaders, newest first (classLoaderData.hpp). */
public record LoaderLayout(long headAddress, Field next) {
  static LoaderLayout find(VmStructs structs) {
    return new LoaderLayout(
        structs.address("ClassLoaderDataGraph::_head"), structs.field("ClassLoaderData::_next"));
  }
}

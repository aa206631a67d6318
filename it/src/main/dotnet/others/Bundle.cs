// Makes a single-file app of the workloads, with the SDK's own bundler.
// Usage: Bundle HOST OUTPUT_FOLDER FILE...
using System;
using System.IO;
using System.Linq;
using Microsoft.NET.HostModel.AppHost;
using Microsoft.NET.HostModel.Bundle;

string host = Path.Combine(args[1], "host");
HostWriter.CreateAppHost(args[0], host, "Workloads.dll");
var files = args[2..].Select(file => new FileSpec(file, Path.GetFileName(file))).Append(new FileSpec(host, "Workloads"));
new Bundler("Workloads", args[1], targetFrameworkVersion: Environment.Version).GenerateBundle(files.ToList());

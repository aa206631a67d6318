// A Kestrel server on the loopback interface, and four clients that keep it busy.
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.AspNetCore.Builder;
using Microsoft.Extensions.Logging;

namespace Workloads;

static class Server
{
    record Square(int Root, long Value);

    public static void Start(string[] args)
    {
        WebApplicationBuilder builder = WebApplication.CreateSlimBuilder();
        builder.Logging.ClearProviders();
        WebApplication app = builder.Build();
        app.Urls.Add("http://127.0.0.1:0");
        app.MapGet("/squares/{count}", Squares);
        app.StartAsync().Wait();
        var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        string url = app.Urls.First() + "/squares/200";
        client.GetStringAsync(url).Wait();
        for (int i = 0; i < 4; i++) Task.Run(async () => { while (true) await client.GetStringAsync(url); });
        Thread.Sleep(500);
    }

    static async Task<Square[]> Squares(int count)
    {
        await Task.Yield();
        return Enumerable.Range(0, count).Select(root => new Square(root, (long)root * root)).ToArray();
    }
}

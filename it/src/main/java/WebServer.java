import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;

/**
 * A real program: Jetty serves compressed pages to four clients of its own process on loopback.
 *
 * <p>Usage: {@code java WebServer SECONDS [linger]}; a lingering server stays up after its clients.
 */
public class WebServer {
  static final int CLIENTS = 4;

  static final class Squares extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.setContentType("text/html;charset=utf-8");
      PrintWriter page = response.getWriter();
      IntStream.range(0, Integer.parseInt(request.getParameter("rows")))
          .mapToObj(row -> String.format("<p>%d squared is %,d</p>", row, row * row))
          .forEach(page::println);
    }
  }

  static void fetch(URL url) throws IOException {
    HttpURLConnection http = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    http.setRequestProperty("Accept-Encoding", "gzip");
    try (InputStream body = new GZIPInputStream(http.getInputStream())) {
      byte[] buffer = new byte[4096];
      while (body.read(buffer) >= 0) {}
    }
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("org.eclipse.jetty.LEVEL", "WARN");
    System.setProperty("org.eclipse.jetty.util.log.announce", "false");
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    ServletContextHandler context = new ServletContextHandler(server, "/");
    context.setGzipHandler(new GzipHandler());
    context.addServlet(new ServletHolder(new Squares()), "/squares");
    server.start();
    try {
      URI site = server.getURI();
      Load.run(
          CLIENTS,
          Double.parseDouble(args[0]),
          (Random random) ->
              fetch(site.resolve("/squares?rows=" + (10 + random.nextInt(60))).toURL()));
      if (args.length > 1) {
        System.out.println("idle");
        server.join();
      }
    } finally {
      server.stop();
    }
  }
}

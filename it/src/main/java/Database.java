import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import org.h2.tools.Server;

/**
 * A real program: the H2 database serves two clients of its own process on loopback. They update,
 * join and sort, and break a constraint now and then.
 *
 * <p>Usage: {@code java Database SECONDS}
 */
public class Database {
  static final int CLIENTS = 2;
  static final int ACCOUNTS = 500;
  static final String DUPLICATE_KEY = "23505";

  static void create(Connection db) throws SQLException {
    try (Statement sql = db.createStatement()) {
      sql.execute("create table account(id int primary key, name varchar, balance decimal(20, 2))");
      sql.execute("create table payment(account int references account, amount decimal(20, 2))");
      sql.execute(
          "insert into account select x, 'n' || x, 0 from system_range(0, " + ACCOUNTS + ")");
    }
  }

  static void pay(Connection db, int account, int amount) throws SQLException {
    try (PreparedStatement insert = db.prepareStatement("insert into payment values(?, ?)");
        Statement sql = db.createStatement()) {
      insert.setInt(1, account);
      insert.setInt(2, amount);
      insert.execute();
      sql.execute("update account set balance = balance + " + amount + " where id = " + account);
      sql.execute("delete from payment where account = " + account + " and amount < " + amount / 2);
    }
  }

  static void report(Connection db, int from) throws SQLException {
    String query =
        "select upper(name), avg(amount) from account join payment on id = account"
            + " where id between ? and ? + 50 and name like 'n%' group by name order by 2 desc";
    try (PreparedStatement select = db.prepareStatement(query)) {
      select.setInt(1, from);
      select.setInt(2, from);
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) rows.getBigDecimal(2);
      }
    }
  }

  static void openTwice(Connection db, int account) throws SQLException {
    try (Statement sql = db.createStatement()) {
      sql.execute("insert into account values(" + account + ", 'again', 0)");
    } catch (SQLException e) {
      if (!DUPLICATE_KEY.equals(e.getSQLState())) throw e;
    }
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    Server server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
    try (Connection owner = DriverManager.getConnection("jdbc:h2:mem:bank")) {
      create(owner);
      String url = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:bank";
      Load.run(
          CLIENTS,
          Double.parseDouble(args[0]),
          (Random random) -> {
            try (Connection db = DriverManager.getConnection(url)) {
              for (int i = 0; i < 20; i++) {
                pay(db, random.nextInt(ACCOUNTS), random.nextInt(1000));
                report(db, random.nextInt(ACCOUNTS));
              }
              openTwice(db, random.nextInt(ACCOUNTS));
            }
          });
    } finally {
      server.stop();
    }
  }
}

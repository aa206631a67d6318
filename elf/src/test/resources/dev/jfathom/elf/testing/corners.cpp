// Names that HotSpot and the standard library have few or none of.
struct Base { virtual Base *self(); virtual ~Base(); Base(int); int field; int get() const &; };
struct Other { virtual void run(); };
struct Derived : Other, virtual Base {
  using Base::Base;
  Derived *self() override;
  template <class T> operator T *() { return nullptr; }
  template <class T> bool operator<(T) && { return true; }
  static void *operator new[](unsigned long) noexcept;
};
Derived *Derived::self() { return this; }
void *Derived::operator new[](unsigned long) noexcept { return nullptr; }
int operator""_km(unsigned long long) { return 0; }

void pointers(int (*)[2][3], const char (&)[4], void (*(*)(int))(char), void (*const *)()) {}
void members(int Base::*, int (Base::*)() const &, void (*(*)[3])(), void (*)() noexcept) {}
void builtins(__int128, char16_t, decltype(nullptr), _Complex double, volatile const int *, ...) {}
void vectors(float __attribute__((vector_size(16)))) {}
__attribute__((abi_tag("v2"))) void tagged() {}

enum Colour { RED };
template <int, unsigned long, bool, char, Colour> void literals() {}
template <int (Base::*)() const &, void (*)(), int Base::*> void addresses() {}
template <class... T> void pack(T &&...) {}
template <template <class> class C, class T> void higher(C<T>) {}
template <class T> struct Box { static const int size = 1; typedef T type; };
template <int> struct Number {};
template <class T> void dependent(typename Box<T>::type, Number<(Box<T>::size > 0) + sizeof(T)>) {}
template <class T> auto member(T *t) -> decltype(t->get() + (*t).field) { return 0; }
template <class T> auto casts(T t) -> decltype(t ? static_cast<long>(-t) : T(t++)) { return 0; }
template <class... T> auto count(T...) -> Number<sizeof...(T)> { return {}; }
template <class T> void array(const T &) {}
thread_local Derived per_thread(1);

namespace {
int hidden(int x = [] { return 1; }()) {
  static int once = x;
  struct Local { static int get() { return once; } };
  return [](auto value, int) { return value; }(Local::get(), 1);
}
}

void use(Derived d) {
  int *converted = d;
  static_cast<Derived &&>(d) < converted;
  literals<-1, 2, true, 'a', RED>();
  addresses<&Base::get, &tagged, &Base::field>();
  pack();
  pack(1, d, Box<Box<int>>());
  higher(Box<int>());
  dependent<int>(0, {});
  member(&d);
  casts(1);
  count(1, 2);
  array("abc");
  hidden();
}

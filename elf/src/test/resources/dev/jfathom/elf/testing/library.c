/* A library that needs no C library, so that it also builds as ELF32. */
#define FUNCTION __attribute__((noipa))

extern int imported(int);
extern int imported_by_address(int);

int exported_data = 42;
__attribute__((used)) static int private_data = 43;

FUNCTION static int private_function(int x) { return imported(x) + imported(x + 1) + private_data; }

FUNCTION int __internal_alias(int x) { return private_function(x) * 2; }
int friendly(int) __attribute__((weak, alias("__internal_alias")));
int friendly_but_longer(int) __attribute__((alias("__internal_alias")));

void *address_of_import(void) { return imported_by_address; }
int calls_through_got(int x) { return imported_by_address(x) + 1; }

__asm__(
    ".text\n"
    ".globl outer\n.type outer, @function\n"
    "outer: nop\n"
    ".type inner, @function\n"
    "inner: nop\n.size inner, 1\n"
    "ret\n.size outer, 3\n"
    ".skip 8, 0x90\n"
    ".globl sizeless\n.type sizeless, @function\n"
    "sizeless: nop\n ret\n");

# The call frame instructions that compilers seldom or never emit. Registers: 3 rbx, 6 rbp, 7 rsp.
  .text
rare:
  .cfi_startproc
  nop
  .cfi_escape 0x05, 3, 2                # offset_extended
  .cfi_escape 0x11, 6, 0x7d             # offset_extended_sf
  .cfi_escape 0x2f, 12, 4               # GNU_negative_offset_extended
  .cfi_escape 0x2e, 16                  # GNU_args_size
  .skip 100, 0x90                       # advance_loc1
  .cfi_escape 0x12, 6, 0x7c             # def_cfa_sf
  .cfi_escape 0x14, 13, 1               # val_offset
  .cfi_escape 0x15, 14, 0x7e            # val_offset_sf
  .cfi_remember_state
  .skip 1000, 0x90                      # advance_loc2
  .cfi_escape 0x13, 0x78                # def_cfa_offset_sf
  .cfi_escape 0x06, 3                   # restore_extended
  .cfi_escape 0x16, 15, 1, 0x35         # val_expression
  .cfi_escape 0x10, 12, 2, 0x77, 0      # expression
  .cfi_same_value 6
  .cfi_register 13, 1
  .cfi_undefined 14
  .cfi_offset 23, -64                   # xmm6, which is not tracked
  .skip 70000, 0x90                     # advance_loc4
  .cfi_restore_state
  nop
  .cfi_escape 0x0f, 2, 0x77, 8          # def_cfa_expression
  nop
  .cfi_def_cfa_register 7
  .cfi_restore 6
  ret
  .cfi_endproc

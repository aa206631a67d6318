/* The native half of Naps. */
#include <jni.h>
#include <unistd.h>

JNIEXPORT void JNICALL Java_Naps_onObject(JNIEnv *env, jobject self, jobject other, jboolean stay) {
  while (stay) pause();
}

JNIEXPORT void JNICALL Java_Naps_onClass(JNIEnv *env, jclass self, jboolean stay) {
  while (stay) pause();
}
